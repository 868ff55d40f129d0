// The answer about a log: the verdict, the line to mend, what her program does, and how the log was read.

import { html, nothing } from "../../core/html.js";
import { inFull, number, t } from "../../core/i18n.js";
import { clamp } from "../../core/numbers.js";
import { keyOf, mergePatch } from "../../core/patch.js";
import { patchExperiment } from "../../core/store.js";
import { figuresTable, tableRow } from "../../ui/table.js";

const SIGNS = { right: "✓", wrong: "✗", unclear: "?" };

/** @param {Api.Check} check @param {Api.Experiment} experiment */
export function report(check, experiment) {
  const { status, cause, message, correction, to_print, points } = check;
  return html`
    <p id="check-verdict" data-status=${status} data-cause=${cause}>
      <strong>${SIGNS[status]} ${t(`check.status.${status}`)}</strong> ${message}
    </p>
    ${correction ? lines(correction) : nothing}
    ${to_print ? html`<pre id="check-print"><code>${to_print}</code></pre>` : nothing}
    ${check.settings ? conventions(check, experiment) : nothing}
    ${check.reading.rows ? reading(check.reading) : nothing} ${points.length ? comparison(check) : nothing}
  `;
}

const lines = (correction) =>
  html`
    <div id="check-lines">
      ${["wrong", "right"].map((kind) =>
        html`
          <figure class=${kind}>
            <figcaption>${SIGNS[kind]} ${t(`check.line.${kind}`)}</figcaption>
            <pre><code>${correction[kind]}</code></pre>
          </figure>
        `
      )}
    </div>
  `;

/** @param {Api.Check} check @param {Api.Experiment} experiment */
function conventions({ conventions, settings }, experiment) {
  const isInUse = keyOf(mergePatch(experiment, settings)) === keyOf(experiment);
  return html`
    <div id="check-conventions">
      <ul aria-label=${t("check.conventions")}>${conventions.map((phrase) => html`<li>${phrase}</li>`)}</ul>
      <button id="check-apply" aria-disabled=${isInUse} @click=${() => patchExperiment(settings)}>
        ${t(isInUse ? "check.applied" : "check.apply")}
      </button>
    </div>
  `;
}

/** @param {Api.Reading} reading */
function reading({ rows, columns, skipped_lines }) {
  const named = columns.map(({ label, meaning }, i) => {
    const name = label || t("check.column", { place: i + 1 });
    return name.toLowerCase() === meaning ? name : `${name} → ${meaning ?? t("check.unused")}`;
  });
  const skipped = { count: skipped_lines.length, lines: skipped_lines.slice(0, 5).join(", ") };
  return html`
    <p id="check-reading">
      ${t("check.read", { count: rows, columns: named.slice(0, 8).join(", ") + (named.length > 8 ? "…" : "") })}
      ${skipped.count ? t("check.skipped", skipped) : nothing}
    </p>
  `;
}

/** With the digits that she printed, up to as many as a narrow table can hold. */
function figure(value, lastDigit) {
  const digits = Math.floor(Math.log10(Math.abs(value) / lastDigit)) + 1;
  return value === null ? "–" : number(value, { digits: clamp(digits || 1, 1, 8) });
}

/** @param {Api.Check} check */
function comparison({ figures, points }) {
  const row = ({ step, last_digits }, kind, whose, values) =>
    tableRow([inFull(step), whose, ...values.map((value, i) => figure(value, last_digits[i]))], { kind });
  const rows = (point) => {
    if (point.expected.every((value) => value === null)) return row(point, "yours", t("check.you"), point.observed);
    const hers = row(point, "yours", t(point.agrees ? "check.agrees" : "check.differs"), point.observed);
    return point.agrees ? hers : [hers, row(point, "right", t("check.right"), point.expected)];
  };
  return figuresTable([t("check.step"), t("check.whose"), ...figures], points.map(rows), t("check.comparison"));
}
