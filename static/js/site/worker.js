// The site's engine: the Python package, answering one request at a time. engine.js is the other end.

import { result, storeIn } from "../core/database.js";
import { downloadParts } from "../core/runtime.js";
import { installWheel, startPython } from "../core/runtime-start.js";

/** @typedef {import("../core/runtime.js").PartList} PartList */

const LIBRARY = "python_stdlib.zip";
/** The bytecode is made only while no request has come for this long, so that it never slows a drag. */
const REST_MS = 300;
const inStore = storeIn("descent-explorer.engine", "bytecode");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let python, engine, toBytes, folder, onDemand;
let lastAsked = 0;

/** @param {{parts: PartList, on_demand: PartList, page: string}} site */
async function start({ parts, on_demand, page }) {
  [folder, onDemand] = [new URL("pyodide/", page), on_demand];
  const stamp = JSON.stringify(parts);
  const stored = await inStore((store) => result(store.get(page))).catch(() => null);
  const compiled = stored?.stamp === stamp ? stored.parts : null;
  const needed = Object.fromEntries(Object.entries(parts).filter(([name]) => !compiled?.[name]));
  let percent = 0;
  const onProgress = (loaded, total) => {
    if (percent < (percent = Math.floor(100 * loaded / total))) postMessage({ loaded: percent / 100 });
  };
  const downloaded = await downloadParts(folder, needed, onProgress).catch(() => null);
  if (!downloaded) return postMessage({ failure: "network" });

  python = await startPython({ ...downloaded, ...compiled });
  // Loading makes many objects and little garbage; so does a sweep.
  python.runPython("import gc, sys; gc.set_threshold(50_000); sys.dont_write_bytecode = False");
  const host = python.pyimport("descent_explorer.publish.site.in_browser");
  engine = host.Engine(page);
  toBytes = python.runPython("lambda buffer: buffer.to_bytes()");
  postMessage({ ready: true });
  if (!compiled) keepBytecode(host.compile_imports(toBytes(downloaded[LIBRARY])), page, stamp);
}

async function keepBytecode(steps, page, stamp) {
  for (const zips of steps) {
    do await pause(Math.max(0, lastAsked + REST_MS - performance.now())); while (
      lastAsked + REST_MS > performance.now()
    );
    if (!zips) continue;
    const [library, packages] = zips.toJs();
    const record = { stamp, parts: { [LIBRARY]: library.buffer, bytecode: packages.buffer } };
    await inStore((store) => store.put(record, page)).catch(() => {}); // without it, the next start is only slower
  }
}

function isValid(address) {
  try {
    const reading = new XMLHttpRequest();
    reading.open("GET", address, false);
    reading.send();
    return true;
  } catch {
    return false;
  }
}

/** Gives {status, text}; null if it was stopped; "offline" if a part that it needs cannot be had. */
async function answer(request, permit) {
  const { method, path, language, body = "" } = request;
  const content = toBytes(body instanceof Blob ? await body.arrayBuffer() : new TextEncoder().encode(body));
  try {
    const answered = engine.answer(method, path, language, content, () => isValid(permit));
    if (!answered) return null;
    const [status, text] = answered.toJs();
    answered.destroy();
    return { status, text };
  } catch (error) {
    if (!(error instanceof python.ffi.PythonError)) throw error;
    const missing = error.type === "ModuleNotFoundError" && python.runPython("sys.last_exc.name");
    if (!onDemand[missing]) {
      console.error(error);
      return { status: 500, text: "null" };
    }
    const wheels = await downloadParts(folder, { [missing]: onDemand[missing] }).catch(() => null);
    if (!wheels) return "offline";
    installWheel(python, wheels[missing]);
    delete onDemand[missing];
    return await answer(request, permit);
  } finally {
    content.destroy();
    lastAsked = performance.now();
  }
}

onmessage = async ({ data }) => {
  try {
    if (data.start) await start(data.start);
    else postMessage({ answer: await answer(data.request, data.permit) });
  } catch (error) {
    console.error(error);
    postMessage({ failure: data.start ? "start" : "crash" });
  }
};
