// The one way to the server.

import { FIELDS } from "../core/fields.js";
import { language, t } from "../core/i18n.js";
import { cellCount, keyOf, mergePatch } from "../core/patch.js";
import { transport } from "./transport.js";

const CACHED_ANSWERS = 32; // every tab, and a few steps of Back
const LARGE_TABLE_CELLS = 20_000; // sending more with each request takes longer than waiting for a digest

/** The server said no. `problems` is a list of {path, message, context}, with paths like "optimizer.learning_rate". */
export class Refusal extends Error {
  constructor(status, detail) {
    const problems = (Array.isArray(detail) ? detail : []).map(({ loc, msg, ctx }) => ({
      path: pathOf(loc),
      message: msg,
      context: ctx ?? {},
    }));
    super(problems[0]?.message ?? t("app.failed"));
    this.status = status;
    this.problems = problems;
  }

  /** The fault is the server's and not the request's, so asking again may work. */
  get isFailure() {
    return this.status >= 500;
  }
}

/** No answer for now; asking again after `seconds` may get one. */
export class Unavailable extends Error {
  /** @param {"offline" | "busy"} reason */
  constructor(reason, seconds) {
    super(`The server is ${reason}`);
    this.reason = reason;
    this.seconds = seconds;
  }
}

function pathOf(loc = []) {
  const parts = loc.slice(loc[1] === "experiment" ? 2 : 1);
  if (parts[0] === "problem" && FIELDS["problem.kind"].choices.includes(parts[1])) parts.splice(1, 1);
  return parts.join(".");
}

async function send(path, content, signal) {
  const method = content === undefined ? "GET" : "POST";
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const { status, json, retryAfter } = await transport({ method, path, language: language(), body, signal })
    .catch((error) => Promise.reject(signal?.aborted ? error : new Unavailable("offline", 1)));
  if (status === 200 && json) return json;
  if (status === 503) throw new Unavailable("busy", retryAfter || 1);
  if (status === 502 || status === 504) throw new Unavailable("offline", 1);
  throw new Refusal(status, json?.detail);
}

const digests = new WeakMap();

/** The server already holds these columns, under `digest`. */
export const rememberDigest = (table, digest) => digests.set(table, digest);

/** Sends a large table's digest in its place, and the table itself when this worker does not know it. */
async function sendSparingly(path, body, signal) {
  const table = (body?.experiment ?? body)?.problem?.table;
  if (digests.has(table)) {
    const swap = { problem: { table: null, table_digest: digests.get(table) } };
    try {
      return await send(path, mergePatch(body, body.experiment ? { experiment: swap } : swap), signal);
    } catch (error) {
      if (error.status !== 409) throw error;
    }
  }
  const answer = await send(path, body, signal);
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
 * @template {keyof Api.Endpoints} Endpoint
 * @param {Endpoint} endpoint
 * @param {Api.Endpoints[Endpoint]["body"]} body
 * @param {AbortSignal} [signal]
 * @param {Record<string, any>} [parameters] `id` goes in the path, and the rest in the query.
 * @returns {Promise<Api.Endpoints[Endpoint]["answer"]>}
 */
export async function request(endpoint, body, signal, { id, ...query } = {}) {
  const path = `api/v1/${endpoint.replace("{id}", encodeURIComponent(id))}?${new URLSearchParams(query)}`;
  if (body instanceof Blob) return await send(path, body, signal);
  const key = keyOf([language(), path, body]);
  const answer = answers.get(key) ?? await sendSparingly(path, body, signal);
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > CACHED_ANSWERS) answers.delete(answers.keys().next().value);
  return answer;
}
