// Says how far the engine has loaded: a line along the top and, if the reader is waiting for it, a notice.

import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { dismiss, notify } from "../core/notices.js";

/** Of the line, the download's part. The rest is for Python's start, which tells nothing of its progress. */
const DOWNLOAD_SHARE = 0.9;
const root = document.documentElement;
const line = h("progress", { id: "engine", label: "site.engine" });

/** @param {number} share Of the download. */
export function showLoading(share) {
  root.dataset.engine = "loading";
  line.value = DOWNLOAD_SHARE * share;
  if (!line.isConnected) document.body.append(line);
  // In steps of five, since a screen reader reads each change out.
  const text = share < 1 ? t("site.loading", { percent: 5 * Math.floor(20 * share) }) : t("site.starting");
  notify("engine", { text, tone: "progress" }); // site.css shows it only while an answer is late
}

function finish(state) {
  root.dataset.engine = state;
  line.remove();
  dismiss("engine");
}

export const showReady = () => finish("ready");

/** A crash is the failure of one request, which the page announces itself. @param {"network" | "start" | "crash"} reason */
export function showFailure(reason) {
  finish("failed");
  if (reason !== "crash") notify("engine", { key: `site.failed_${reason}`, tone: "warning" });
}
