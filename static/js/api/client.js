// The one way to the server.

import { language } from "../core/i18n.js";
import { cellCount, keyOf, mergePatch } from "../core/patch.js";

const CACHED_ANSWERS = 32;
const LARGE_TABLE_CELLS = 20_000;
const PROBLEM_KINDS = ["quadratic", "matrix", "regression", "formula"];

/** The server said no. `problems` is a list of {path, message, context}, with paths like "optimizer.learning_rate". */
export class Refusal extends Error {
  constructor(status, detail) {
    const problems = (Array.isArray(detail) ? detail : []).map(({ loc, msg, ctx }) => ({
      path: pathOf(loc),
      message: msg,
      context: ctx ?? {},
    }));
    super(problems[0]?.message ?? `HTTP ${status}`);
    Object.assign(this, { status, problems });
  }
}

/** No answer for now; asking again after `seconds` may get one. */
export class Unavailable extends Error {
  /** @param {"offline" | "busy"} reason */
  constructor(reason, seconds) {
    super(`The server is ${reason}`);
    Object.assign(this, { reason, seconds });
  }
}

function pathOf(loc = []) {
  const parts = loc.slice(loc[1] === "experiment" ? 2 : 1);
  if (parts[0] === "problem" && PROBLEM_KINDS.includes(parts[1])) parts.splice(1, 1);
  return parts.join(".");
}

async function send(endpoint, body, signal) {
  const url = new URL(`api/v1/${endpoint}`, location.href);
  url.searchParams.set("lang", language());
  const content = body instanceof Blob
    ? { body }
    : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  let response, answer;
  try {
    response = await fetch(url, body === undefined ? { signal } : { signal, method: "POST", ...content });
    answer = response.headers.get("content-type")?.includes("json") ? await response.json() : null;
  } catch (error) {
    throw signal?.aborted ? error : new Unavailable("offline", 1);
  }
  if (response.ok && answer) return answer;
  if (response.status === 503) throw new Unavailable("busy", Number(response.headers.get("retry-after")) || 1);
  if (response.status === 502 || response.status === 504) throw new Unavailable("offline", 1);
  throw new Refusal(response.status, answer?.detail);
}

const digests = new WeakMap();

/** The server already holds these columns, under `digest`. */
export const rememberDigest = (table, digest) => digests.set(table, digest);

/** Sends a large table's digest in its place, and the table itself when this worker does not know it. */
async function sendSparingly(endpoint, body, signal) {
  const table = (body?.experiment ?? body)?.problem?.table;
  if (digests.has(table)) {
    const swap = { problem: { table: null, table_digest: digests.get(table) } };
    try {
      return await send(endpoint, mergePatch(body, body.experiment ? { experiment: swap } : swap), signal);
    } catch (error) {
      if (error.status !== 409) throw error;
    }
  }
  const answer = await send(endpoint, body, signal);
  if (table && answer.table_digest) digests.set(table, answer.table_digest);
  return answer;
}

/** Whether a request would carry a large table in full: the others should wait for its digest. */
export const carriesLargeTable = ({ problem }) =>
  cellCount(problem.table) > LARGE_TABLE_CELLS && !digests.has(problem.table);

const answers = new Map();

/**
 * GET `endpoint`, or POST `body` (JSON, or a file as a Blob) to it. Recent answers are reused, so never mutate one.
 * Throws Refusal or Unavailable. Views use it through a Channel, which also handles waiting and retrying.
 */
export async function request(endpoint, body, signal) {
  if (body instanceof Blob) return await send(endpoint, body, signal);
  const key = keyOf([language(), endpoint, body]);
  const answer = answers.get(key) ?? await sendSparingly(endpoint, body, signal);
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > CACHED_ANSWERS) answers.delete(answers.keys().next().value);
  return answer;
}
