// "Check my run": the log that a student's program printed, what was understood of it, and the verdict.

import { h, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { memo, redraw } from "../../core/frame.js";
import { language, number, t } from "../../core/i18n.js";
import { clamp } from "../../core/numbers.js";
import { keyOf } from "../../core/patch.js";
import { numberBox } from "../../ui/field.js";
import { getState, setSlot, updateSpace } from "../../core/store.js";
import { scrollingTable } from "../../ui/table.js";
import { typedInto } from "../../ui/typing.js";
import { channel, checkOf, observe, observedIn } from "./checked.js";
import { isFinite, readLog, thinned } from "./log.js";

await loadStyle("css/check.css");

const MOST_STEPS = 30;

const asLog = (observed) =>
  observed.map(({ step, theta }) => `${t("check.step")} ${step}: ${theta.join("; ")}`).join("\n");

/** Lines without a step count up from `first`. A single one is taken to be the run's end, unless `first` is given. */
function understand({ text, first }, size, lastStep) {
  const { records, unread } = readLog(text, size);
  const unnumbered = records.filter(({ step }) => step === undefined);
  const assumed = unnumbered.length === 1 ? lastStep : 1;
  let next = first ?? assumed;
  const numbered = records.map(({ step, theta }) => ({ step: step ?? next++, theta }));
  const finite = numbered.filter(isFinite);
  return {
    observed: thinned(finite, MOST_STEPS),
    found: finite.length,
    overflow: numbered.find((record) => !isFinite(record)),
    assumed: unnumbered.length ? assumed : null,
    unread,
  };
}

function remarks({ observed, found, overflow, unread }, parameters) {
  return [
    unread.length && t("check.unread", { ...unread[0], line: String(unread[0].line), size: parameters.length }),
    overflow && t("check.overflow", { step: overflow.step }),
    found > observed.length && t("check.thinned", { checked: observed.length, found }),
  ].filter(Boolean).join(" ");
}

/** One more digit than she typed, so that the two can be compared. */
function rightValue(value, typed) {
  const digits = typed.replace(/e.*/i, "").replace(/\D/g, "").replace(/^0+/, "").length;
  return number(value, { digits: clamp(digits + 1, 4, 15) });
}

function comparison(observed, check) {
  return observed.flatMap(({ step, theta }, i) => {
    const point = check?.points[i];
    const mark = point ? t(point.agrees ? "check.agrees" : "check.differs") : t("check.you");
    const yours = [{ class: "yours", "data-agrees": point && String(point.agrees) }, [
      number(step, { digits: 13 }),
      mark,
      ...theta,
    ]];
    const right = point?.expected.map((value, j) => rightValue(value, theta[j]));
    return right ? [yours, [{ class: "right" }, [number(step, { digits: 13 }), t("check.right"), ...right]]] : [yours];
  });
}

/** @returns {Render} */
// What was typed on each tab, and what it last gave: the state holds only what was understood.
const entries = new Map();

/** Checks what a script has printed. @param {string} text */
export function showLog(text) {
  entries.set(getState().tab, { text, first: null, key: keyOf(observedIn(getState())) });
  updateSpace({ side: "check" }, { replace: true });
}

export function mount(panel) {
  const box = h("textarea", { id: "check-log", spellcheck: "false", autocapitalize: "off" });
  const [verdict, remark] = [
    h("p", { id: "check-verdict", role: "status" }),
    h("p", { id: "check-remark", class: "caution", role: "status" }),
  ];
  const table = scrollingTable("check.comparison");
  let entry;

  const edit = (fields) => {
    Object.assign(entry, fields, { size: null });
    redraw();
  };
  const showText = typedInto(box, (text) => edit({ text }), () => true);
  const first = numberBox({ id: "check-first", integer: true, optional: true, onCommit: (first) => edit({ first }) });
  const firstRow = h("label", { class: "first" }, h("span", { t: "check.first" }), first.element);
  const openScript = h("button", { id: "open-script", t: "code.open", onclick: () => setSlot("script", true) });
  box.onpaste = () => setTimeout(() => box.dispatchEvent(new Event("change")));
  panel.append(h(
    "div",
    { class: "checking" },
    h("div", { class: "log" }, h("label", { for: box.id, t: "check.log" }), box, firstRow, openScript),
    h("div", { class: "result" }, verdict, remark, table.element),
  ));

  const fill = memo((observed, check, parameters) =>
    table.fill([t("check.step"), t("check.whose"), ...parameters], comparison(observed, check))
  );

  return (view) => {
    const { state, descent: { parameters, final } } = view;
    const observed = observedIn(state);
    entry = entries.get(state.tab);
    // A link or Back brought other values.
    if (entry?.key !== keyOf(observed)) {
      entries.set(state.tab, entry = { text: asLog(observed ?? []), first: null, key: keyOf(observed) });
    }
    if (entry.size !== parameters.length) {
      entry.size = parameters.length;
      entry.reading = understand(entry, entry.size, final.step);
      const key = keyOf(entry.reading.observed.length ? entry.reading.observed : null);
      if (key !== entry.key) observe(entry.reading.observed);
      entry.key = key;
    }
    showText(entry.text);
    setAttribute(box, "placeholder", t("check.placeholder"));
    show(firstRow, entry.reading.assumed !== null);
    first.show(entry.first, String(entry.reading.assumed));

    const check = checkOf(view);
    const hint = t("check.hint", {
      parameters: parameters.slice(0, 4).join(", ") + (parameters.length > 4 ? "…" : ""),
    });
    const refusal = channel.error && (channel.error.problems[0]?.message ?? t("app.failed"));
    setText(verdict, observed ? check?.message ?? refusal ?? t("app.slow") : hint);
    setAttribute(verdict, "data-cause", observed && (check?.cause ?? (refusal && "refused")));
    setAttribute(verdict, "aria-busy", Boolean(observed && !check && !refusal));
    setText(remark, remarks(entry.reading, parameters));
    show(table.element, observed);
    if (observed) fill(observed, check, parameters, language());
  };
}
