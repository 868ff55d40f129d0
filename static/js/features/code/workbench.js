// An editor with its Run button, and under them what the run printed or raised.

import { h, loadStyle } from "../../core/dom.js";
import { memo, onFrame, redraw } from "../../core/frame.js";
import { glyph, html, nothing, render } from "../../core/html.js";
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
  const box = editor({ name, starter, onRun: () => running || onRun() });
  const element = h("div", { class: "workbench" });

  function change(changes) {
    last = { ...last, ...changes };
    redraw();
  }

  function faultOf({ phase, report }) {
    if (["not_installed", "crashed", "not_loaded"].includes(phase)) return html`<p>${t(`code.${phase}`)}</p>`;
    const { line, message, traceback, advice, name } = report?.error ?? {};
    const place = t("code.line", { line: String(line) });
    return [
      line && html`<button type="button" class="small" @click=${() => box.goTo(line)}>${place}</button>`,
      message && html`<pre class="message">${message}</pre>`,
      advice && html`<p>${t(`code.advice_${advice}`, { name })}</p>`,
      traceback && html`
        <details>
          <summary>${t("code.traceback")}</summary>
          <pre tabindex="0">${traceback}</pre>
        </details>
      `,
    ].filter(Boolean);
  }

  const draw = memo(({ phase, loaded, total, lines, report }) => {
    const [printed, standIns] = [abridged(lines, report), report?.stand_ins ?? []];
    const content = html`
      ${box.element}
      <p class="footnote keys">${t("code.keys")}</p>
      <div class="buttons">
        <button type="button" class="primary run" @click=${() => running ? running.abort() : onRun()}>
          ${glyph(running ? "close" : "play")}${t(running ? "code.stop" : "code.run")}
        </button>
        <span class="status" role="status">${running || phase === "stopped" ? t(`code.phase_${phase}`) : ""}</span>
        <progress aria-label=${t("code.phase_loading")} ?hidden=${phase !== "loading" && phase !== "starting"}
          value=${phase === "loading" && total ? loaded / total : nothing}></progress>
        <button type="button" class="plain restart" ?hidden=${running}
          @click=${() => box.replace(starter)}>${t("code.restart")}</button>
      </div>
      <div class="fault" role="alert">${faultOf({ phase, report })}</div>
      <pre class="output" tabindex="0" role="group" aria-label=${t("code.output")} ?hidden=${!printed}>${printed}</pre>
      <p class="footnote">${standIns.map((name) => t(`code.stand_in_${name}`)).join(" ")}</p>
    `;
    render(content, element);
    element.dataset.phase = phase;
    const output = element.querySelector(".output");
    output.scrollTop = output.scrollHeight;
  });

  let wasConnected = false;
  const stopPainting = onFrame(() => {
    if (wasConnected && !element.isConnected) {
      running?.abort();
      return stopPainting();
    }
    wasConnected = element.isConnected;
    draw(last, language());
  });
  draw(last, language());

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
