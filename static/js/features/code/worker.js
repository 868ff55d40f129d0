// The sandbox's worker. It arrives as text, with core/runtime-start.js, so it can import nothing.

/**
 * Starts Python, then answers each job on `port` with {output} for each line and one {report}.
 * @this {typeof import("../../core/runtime-start.js")} The exports of every module that the sandbox was given.
 * @param {{parts: Record<string, ArrayBuffer>, library: Record<string, string>}} data
 * @param {MessagePort} port
 */
export async function main({ parts, library }, port) {
  const python = await this.startPython(parts, { jsglobals: {} });
  const folder = python.runPython("import site; site.getsitepackages()[0]");
  for (const [name, source] of Object.entries(library)) python.FS.writeFile(`${folder}/${name}`, source);
  python.pyimport("stand_ins").widen_integers();
  const { run } = python.pyimport("harness");

  port.onmessage = ({ data: { job, files } }) => {
    try {
      const contents = python.toPy(files);
      port.postMessage({ report: run(JSON.stringify(job), contents, (output) => port.postMessage({ output })) });
      contents.destroy();
    } catch (error) {
      port.postMessage({ crash: String(error) });
    }
  };
  port.postMessage({ ready: true });
}
