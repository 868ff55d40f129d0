// Downloads the parts of Python for the browser, which descent_explorer/runtime.py packed. Works in a worker too.

/** @typedef {Record<string, ArrayBuffer>} Parts */

const INTERPRETER = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];

/** The server was installed without Python for the browser. */
export class RuntimeMissing extends Error {}

/**
 * The interpreter and some wheels, unzipped, for `startPython`.
 * @param {URL} folder Where `index.json` is.
 * @param {string[]} wheels Names from data/runtime.toml.
 * @param {(loaded: number, total: number) => void} onProgress In bytes.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Parts>}
 */
export async function downloadRuntime(folder, wheels, onProgress, signal) {
  /** @param {string} file */
  async function get(file) {
    const response = await fetch(new URL(file, folder), { signal });
    if (response.status === 404) throw new RuntimeMissing(file);
    if (!response.ok || !response.body) throw new Error(`Could not load ${file}`);
    return response.body;
  }

  /** @type {{parts: Record<string, {file: string, bytes: number}>}} */
  const { parts } = await new Response(await get("index.json")).json();
  const names = [...INTERPRETER, ...wheels];
  const total = names.reduce((sum, name) => sum + parts[name].bytes, 0);
  let loaded = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, next) {
        onProgress(loaded += chunk.byteLength, total);
        next.enqueue(chunk);
      },
    });
  const contents = names.map(async (name) => {
    const zipped = (await get(parts[name].file)).pipeThrough(counter());
    return [name, await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(contents));
}
