// Starts Pyodide in a worker from bytes alone. It imports nothing, because the sandbox receives it as text.

/** @param {BlobPart} source */
export const importSource = (source) => import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));

/**
 * @param {Record<string, ArrayBuffer>} parts What `downloadRuntime` gives.
 * @param {object} [options] For `loadPyodide`.
 * @returns {Promise<any>} Pyodide, with the wheels installed.
 */
export async function startPython(parts, options) {
  const { "pyodide.mjs": loader, "pyodide.asm.mjs": glue, ...rest } = parts;
  const { "pyodide.asm.wasm": wasm, "python_stdlib.zip": library, ...wheels } = rest;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([loader, glue].map(importSource));

  // Pyodide takes these two by address only.
  const { fetch } = globalThis;
  globalThis.fetch = (url) =>
    Promise.resolve(
      new Response(String(url).endsWith(".wasm") ? wasm : library, { headers: { "content-type": "application/wasm" } }),
    );
  try {
    const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
    const python = await loadPyodide({ indexURL: "memory:/", lockFileContents, createPyodideModule, ...options });
    const extractDir = python.runPython("import site; site.getsitepackages()[0]");
    for (const wheel of Object.values(wheels)) python.unpackArchive(wheel, "zip", { extractDir });
    return python;
  } finally {
    globalThis.fetch = fetch;
  }
}
