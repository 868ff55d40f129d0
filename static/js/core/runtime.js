// Downloads the parts of Python for the browser, which descent_explorer/runtime.py packed. Works in a worker too.

/** @typedef {Record<string, ArrayBuffer>} Parts */
/** @typedef {Record<string, {file: string, bytes: number}>} PartList */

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
  /** @type {{parts: PartList}} */
  const { parts } = await new Response(await bodyOf(new URL("index.json", folder), signal)).json();
  const wanted = Object.fromEntries([...INTERPRETER, ...wheels].map((name) => [name, parts[name]]));
  return downloadParts(folder, wanted, onProgress, signal);
}

/**
 * @param {URL} folder
 * @param {PartList} parts
 * @param {(loaded: number, total: number) => void} [onProgress]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Parts>}
 */
export async function downloadParts(folder, parts, onProgress, signal) {
  const total = Object.values(parts).reduce((sum, { bytes }) => sum + bytes, 0);
  let loaded = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, next) {
        onProgress?.(loaded += chunk.byteLength, total);
        next.enqueue(chunk);
      },
    });
  const contents = Object.entries(parts).map(async ([name, { file }]) => {
    const zipped = (await bodyOf(new URL(file, folder), signal)).pipeThrough(counter());
    return [name, await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(contents));
}

/** @param {URL} url @param {AbortSignal} [signal] */
async function bodyOf(url, signal) {
  const response = await fetch(url, { signal, priority: "low" });
  if (response.status === 404) throw new RuntimeMissing(url.href);
  if (!response.ok || !response.body) throw new Error(`Could not load ${url}`);
  return response.body;
}
