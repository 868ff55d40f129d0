// Says when an answer is late, and why a request was refused.

import { waiting } from "../../api/channel.js";
import { byId, setAttribute } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { dismiss, notify } from "../../core/notices.js";
import { onSettle } from "../../core/store.js";
import { explain } from "../field.js";

const each = (method) => () => [...waiting].forEach((channel) => channel[method]());
const CANCEL = { key: "app.cancel", run: each("cancel") };

/** The gravest first. */
const DELAYS = {
  offline: { key: "app.offline", tone: "warning" },
  busy: { key: "app.busy", tone: "progress", action: CANCEL },
  slow: { key: "app.slow", tone: "progress", action: CANCEL },
  cancelled: { key: "app.cancelled", action: { key: "app.retry", run: each("retry") } },
};

onSettle(() => waiting.forEach((channel) => channel.delay === "cancelled" && waiting.delete(channel)));

let explained = null;

/** The visible control whose `data-path` is the longest start of `path`. */
function fieldFor(path) {
  return [...document.querySelectorAll(".field[data-path]")]
    .filter((field) => `${path}.`.startsWith(`${field.dataset.path}.`) && field.firstElementChild?.checkVisibility())
    .sort((a, b) => b.dataset.path.length - a.dataset.path.length)[0] ?? null;
}

/** Away from its control, "It must be positive" has to say what "it" is. */
const withItsName = ({ path, message }) =>
  path.includes(".") ? path.replace(/^problem\./, "") + t("app.colon") + message : message;

/** @param {View} view */
export function renderStatus({ error, fresh, pending, space, run }) {
  const delay = Object.keys(DELAYS).find((name) => [...waiting].some((channel) => channel.delay === name));
  if (delay) notify("delay", DELAYS[delay]);
  else dismiss("delay");

  const problem = error?.problems[0];
  const field = problem ? fieldFor(problem.path) : null;
  if (explained && explained !== field) explain(explained, "server", null);
  if (field) explain(field, "server", problem.message);
  explained = field;
  if (error && !field) notify("error", { text: problem ? withItsName(problem) : t("app.failed"), tone: "warning" });
  else dismiss("error");

  const explorer = byId("explorer");
  const status = !space.experiment ? "empty" : error ? "refused" : fresh && !pending ? "ready" : "waiting";
  setAttribute(explorer, "data-status", status);
  setAttribute(explorer, "data-outdated", !run || (!fresh && Boolean(delay)));
}
