// Runs Python in static/sandbox.html, which has no network and no storage. Nothing is loaded before the first run.

import { config } from "../../core/config.js";
import { h } from "../../core/dom.js";
import { downloadRuntime } from "../../core/runtime.js";

const MODULES = ["js/core/runtime-start.js", "js/features/code/worker.js"];
const LIBRARY = ["harness.py", "stand_ins.py", "small_pandas.py"];

/**
 * @typedef {{source: string} & Partial<Api.CodeView>} Job A script, or a function and what to call it with.
 *
 * @typedef {object} Report What static/python/harness.py says of a run.
 * @property {{line: number | null, message: string, traceback: string, advice: string | null, name: string} | null} error
 * @property {number} [trial] The last that was begun.
 * @property {Api.Returned[]} trials
 * @property {Api.Returned[]} path
 * @property {string} ending The last lines of an output that was too long.
 * @property {number} lines_left_out
 * @property {string[]} stand_ins
 *
 * @typedef {object} Listener
 * @property {(phase: "loading" | "starting" | "running", loaded?: number, total?: number) => void} onPhase
 * @property {(text: string) => void} onOutput
 */

/** Python died, as it does when it runs out of memory. */
export class Crash extends Error {}

/** Kept, so that Python starts again after a stop without the network. */
let materials;
/** A sandbox that has finished its job and can take another. @type {Sandbox | null} */
let idle = null;

async function download(onProgress, signal) {
  async function textOf(path) {
    const response = await fetch(config.assets + path, { signal });
    if (!response.ok) throw new Error(`Could not load ${path}`);
    return response.text();
  }
  const [parts, modules, library] = await Promise.all([
    downloadRuntime(new URL("pyodide/", location.href), ["numpy"], onProgress, signal),
    Promise.all(MODULES.map(textOf)),
    Promise.all(LIBRARY.map(async (name) => [name, await textOf(`python/${name}`)])),
  ]);
  return { parts, modules, library: Object.fromEntries(library) };
}

class Sandbox {
  #frame = h("iframe", { class: "sandbox", src: `${config.assets}sandbox.html`, hidden: true });
  /** The worker's, and the one on which its frame says that there is no worker. */
  #channels = [new MessageChannel(), new MessageChannel()];

  /** @param {AbortSignal} signal */
  start(signal) {
    const ports = this.#channels.map(({ port2 }) => port2);
    const started = this.#answer(signal);
    this.#frame.onload = () => {
      // Not returned: Safari forgets who sent a message from a tail call, and the sandbox listens only to its parent.
      this.#frame.contentWindow.postMessage(materials, "*", ports);
    };
    document.body.append(this.#frame);
    return started;
  }

  /** @returns {Promise<Report>} */
  async run(job, files, onOutput, signal) {
    this.#channels[0].port1.postMessage({ job, files });
    return JSON.parse((await this.#answer(signal, onOutput)).report);
  }

  /** The worker ends with its frame, even in the middle of a loop. */
  destroy() {
    this.#frame.remove();
    for (const { port1 } of this.#channels) port1.close();
  }

  #answer(signal, onOutput) {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      for (const { port1 } of this.#channels) {
        port1.onmessage = ({ data }) => {
          if ("output" in data) onOutput(String(data.output));
          else if ("crash" in data) reject(new Crash(data.crash));
          else resolve(data);
        };
      }
    });
  }
}

/**
 * @param {Job} job
 * @param {Record<string, ArrayBuffer>} files In the script's folder.
 * @param {Listener} listener
 * @param {AbortSignal} signal Stops it, at any point.
 */
export async function runPython(job, files, { onPhase, onOutput }, signal) {
  materials ??= await download((loaded, total) => onPhase("loading", loaded, total), signal);
  const isStarted = idle !== null;
  const sandbox = idle ?? new Sandbox();
  idle = null;
  try {
    if (!isStarted) {
      onPhase("starting");
      await sandbox.start(signal);
    }
    onPhase("running");
    const report = await sandbox.run(job, files, onOutput, signal);
    idle?.destroy();
    idle = sandbox;
    return report;
  } catch (error) {
    sandbox.destroy();
    throw error;
  }
}
