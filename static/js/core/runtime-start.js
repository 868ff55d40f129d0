// Starts Pyodide in a worker from bytes alone. It imports nothing, because the sandbox receives it as text.

/** In a worker that belongs to no site, Safari refuses a blob's address. @param {ArrayBuffer} source */
function importSource(source) {
  if (origin !== "null") return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  // Without a name of its own, each line of each stack trace would hold the whole address.
  const text = `${new TextDecoder().decode(source)}\n//# sourceURL=pyodide`;
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(text)}`);
}

/** @param {ArrayBuffer} wheel */
export function installWheel(python, wheel) {
  python.unpackArchive(wheel, "zip", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
}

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
    for (const wheel of Object.values(wheels)) installWheel(python, wheel);
    return python;
  } finally {
    globalThis.fetch = fetch;
  }
}
