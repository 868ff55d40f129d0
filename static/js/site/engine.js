// The page's side of the worker: starts it, gives it one request at a time, and stops work that nobody waits for.

import { config } from "../core/config.js";
import { whenServed } from "./offline.js";
import { showFailure, showLoading, showReady } from "./progress.js";

/** Work that takes longer makes way for a request that has not been tried, and starts again after it. */
const QUICK_MS = 250;
/** Unless it has gone on for so long that starting again would be the greater loss. */
const SUNK_MS = 2000;
const FAILURE = { status: 500, json: null };

/**
 * @typedef {object} Job
 * @property {Parameters<Transport>[0]} request
 * @property {(answer: {status: number, json: any}) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {number} [began] When it was last tried.
 */

/** @type {Job[]} */
let queue = [];
/** @type {Job | null} */
let running = null;
/** @type {"off" | "loading" | "ready"} */
let phase = "off";
/** @type {Worker} */
let worker;
let share = 0;
let announce;
/**
 * A busy worker reads no message, and memory can be shared with it only under special headers. It can, though, read a
 * blob's address. The work in hand goes on for as long as this one is valid.
 */
let permit = newPermit();

export const isReady = () => phase === "ready";
export const whenReady = new Promise((resolve) => announce = resolve);

function newPermit() {
  return URL.createObjectURL(new Blob());
}

function stopWork() {
  URL.revokeObjectURL(permit);
  permit = newPermit();
}

export async function startEngine() {
  if (phase !== "off") return;
  [phase, share] = ["loading", 0];
  advance();
  await whenServed();
  worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = () => hear({ failure: "network" });
  const { parts, on_demand } = config.site;
  worker.postMessage({ start: { parts, on_demand, page: new URL(".", location.href).href } });
}

/** @param {Record<string, any>} message From the worker: one of these. */
function hear({ loaded, ready, failure, answer }) {
  if (failure) return fail(failure);
  if (loaded) share = loaded;
  else if (ready) {
    phase = "ready";
    showReady();
    announce();
  } else {
    const job = running;
    running = null;
    if (answer === "offline") job.reject(new Error("A part of the engine could not be loaded"));
    else if (answer) job.resolve({ status: answer.status, json: JSON.parse(answer.text) });
    else if (!job.request.signal?.aborted) queue.push(job);
  }
  advance();
}

/** The next request starts a new worker. @param {"network" | "start" | "crash"} reason */
function fail(reason) {
  worker.terminate();
  phase = "off";
  showFailure(reason);
  if (reason === "crash") running?.resolve(FAILURE);
  else for (const job of queue.splice(0)) reason === "start" ? job.resolve(FAILURE) : job.reject(new Error(reason));
  running = null;
  if (queue.length) startEngine();
}

function advance() {
  if (phase === "loading") showLoading(share);
  if (phase !== "ready" || !queue.length) return;
  const untried = queue.findIndex(({ began }) => !began);
  if (running) {
    const age = performance.now() - running.began;
    if (untried >= 0 && age >= QUICK_MS && age < SUNK_MS) stopWork();
    return;
  }
  const [job] = queue.splice(Math.max(untried, 0), 1);
  const { signal: _, ...request } = job.request;
  running = Object.assign(job, { began: performance.now() });
  worker.postMessage({ request, permit });
  if (queue.length) setTimeout(advance, QUICK_MS + 1);
}

/** @type {Transport} */
export const compute = (request) =>
  new Promise((resolve, reject) => {
    const job = { request, resolve, reject };
    request.signal?.throwIfAborted();
    request.signal?.addEventListener("abort", () => {
      if (job === running) stopWork();
      queue = queue.filter((other) => other !== job);
      reject(request.signal.reason);
      advance();
    });
    queue.push(job);
    if (running) setTimeout(advance, QUICK_MS);
    startEngine();
    advance();
  });
