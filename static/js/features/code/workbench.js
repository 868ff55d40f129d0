// An editor with its Run button, and under them what the run printed or raised.

import { h, icon, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { onFrame, redraw } from "../../core/frame.js";
import { language, t } from "../../core/i18n.js";
import { RuntimeMissing } from "../../core/runtime.js";
import { editor } from "./editor.js";
import { Crash, runPython } from "./sandbox.js";

await loadStyle("css/code.css");

// Laying out more would stall the page while a loop prints. The checker gets every line.
const SHOWN_LINES = 200;

/** The first and last lines. @param {string[]} lines @param {import("./sandbox.js").Report} [report] */
function abridged(lines, report) {
  const head = lines.slice(0, SHOWN_LINES / 2);
  const tail = report?.ending ? [] : lines.slice(Math.max(head.length, lines.length - SHOWN_LINES / 2));
  const count = lines.length - head.length - tail.length + (report?.lines_left_out ?? 0);
  const gap = count ? `${t("code.left_out", { count })}\n` : "";
  return [...head, gap, ...tail, report?.ending ?? ""].join("");
}

function failureOf(error) {
  if (error instanceof RuntimeMissing) return "not_installed";
  return error instanceof Crash ? "crashed" : "not_loaded";
}

/**
 * @param {object} options
 * @param {string} options.name Under which her text is kept.
 * @param {string} options.starter
 * @param {() => void} options.onRun Asked for by the button or the keyboard. It calls `run`.
 */
export function workbench({ name, starter, onRun }) {
  /** @type {AbortController | null} */
  let running = null;
  /** @type {{phase: string, loaded?: number, total?: number, lines: string[], report?: import("./sandbox.js").Report}} */
  let last = { phase: "idle", lines: [] };
  let drawn;

  const box = editor({ name, starter, onRun: () => running || onRun() });
  const onclick = () => running ? running.abort() : onRun();
  const button = h("button", { class: "primary run", onclick });
  const status = h("span", { class: "status", role: "status" });
  const progress = h("progress", { label: "code.phase_loading" });
  const restart = h("button", { class: "plain restart", t: "code.restart", onclick: () => box.replace(starter) });
  const output = h("pre", { class: "output", tabindex: 0, role: "group", label: "code.output" });
  const fault = h("div", { class: "fault", role: "alert" });
  const remarks = h("p", { class: "footnote" });
  const element = h(
    "div",
    { class: "workbench" },
    box.element,
    h("p", { class: "footnote keys", t: "code.keys" }),
    h("div", { class: "buttons" }, button, status, progress, restart),
    fault,
    output,
    remarks,
  );

  function change(changes) {
    last = { ...last, ...changes };
    redraw();
  }

  function faultNodes() {
    if (["not_installed", "crashed", "not_loaded"].includes(last.phase)) return [h("p", {}, t(`code.${last.phase}`))];
    if (!last.report?.error) return [];
    const { line, message, traceback, advice, name } = last.report.error;
    return [
      line && h("button", { class: "small", onclick: () => box.goTo(line) }, t("code.line", { line: String(line) })),
      message && h("pre", { class: "message" }, message),
      advice && h("p", {}, t(`code.advice_${advice}`, { name })),
      traceback && h("details", {}, h("summary", {}, t("code.traceback")), h("pre", { tabindex: 0 }, traceback)),
    ].filter(Boolean);
  }

  function render() {
    const { phase, loaded, total, lines, report } = last;
    element.dataset.phase = phase;
    button.replaceChildren(icon(running ? "close" : "play"), t(running ? "code.stop" : "code.run"));
    setText(status, running || phase === "stopped" ? t(`code.phase_${phase}`) : "");
    show(progress, phase === "loading" || phase === "starting");
    setAttribute(progress, "value", phase === "loading" && total ? loaded / total : null);
    show(restart, !running);
    show(output, lines.length);
    setText(output, abridged(lines, report));
    output.scrollTop = output.scrollHeight;
    fault.replaceChildren(...faultNodes());
    setText(remarks, (report?.stand_ins ?? []).map((name) => t(`code.stand_in_${name}`)).join(" "));
  }

  let wasConnected = false;
  const stopPainting = onFrame(() => {
    if (wasConnected && !element.isConnected) {
      running?.abort();
      return stopPainting();
    }
    wasConnected = element.isConnected;
    if (drawn?.last !== last || drawn.language !== language()) render();
    drawn = { last, language: language() };
  });
  render();

  /**
   * Runs her text. There is no report if she stopped it, or if Python could not run.
   * @param {Partial<Api.CodeView>} calls
   * @param {() => Promise<Record<string, ArrayBuffer>>} [files]
   */
  async function run(calls, files) {
    const { signal } = running = new AbortController();
    const lines = [];
    box.mark(null);
    change({ phase: "loading", total: 0, lines, report: null });
    const listener = {
      onPhase: (phase, loaded, total) => signal.aborted || change({ phase, loaded, total }),
      onOutput: (line) => change({ lines: (lines.push(line), lines) }),
    };
    try {
      const report = await runPython({ ...calls, source: box.text() }, await files?.() ?? {}, listener, signal);
      box.mark(report.error?.line);
      change({ phase: report.error ? "failed" : "done", report });
    } catch (error) {
      change({ phase: signal.aborted ? "stopped" : failureOf(error) });
    }
    running.abort(); // ends the other downloads if one failed
    running = null;
    return { output: lines.join(""), report: last.report };
  }

  return { element, run, stop: () => running?.abort() };
}
