// The control of a lesson's coding question. Her function runs here; only its results go to be marked.

import { memo } from "../../core/frame.js";
import { html, nothing } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { showPath } from "./path.js";
import { workbench } from "./workbench.js";

/** A trial as lines that she can paste under her function. @param {Api.CodeView} code @param {number} index */
function asPython({ function: name, trials }, index) {
  const floats = (value) => Array.isArray(value) ? `[${value.map(floats).join(", ")}]` : floatText(value);
  const floatText = (value) => Number.isInteger(value) ? `${value}.0` : String(value);
  const written = ([parameter, value]) => {
    if (!Array.isArray(value)) return `${parameter} = ${value}`;
    return `${parameter} = np.array(${parameter === "order" ? `[${value.join(", ")}]` : floats(value)})`;
  };
  const trial = trials[index];
  return [...Object.entries(trial).map(written), `print(${name}(${Object.keys(trial).join(", ")}))`].join("\n");
}

/** Some Python under a title, folded. */
const listing = (kind, title, source, isOpen) =>
  html`
    <details class="listing ${kind}" ?open=${isOpen}>
      <summary>${title}</summary>
      <pre tabindex="0">${source}</pre>
    </details>
  `;

/**
 * An `Input` of features/lessons/inputs.js.
 * @param {Api.CodeView} code
 * @param {{name: string, experiment: Api.Experiment, submit: (fields: object) => void, say: (news: object) => void}} step
 */
export function codeInput(code, { name, experiment, submit, say }) {
  const bench = workbench({ name, starter: code.starter, onRun });
  /** The trial at which the function raised an error, if it did. */
  let raisedAt = null;
  /** The path stays when a later mark has none, as the solution's. */
  const followMark = memo((mark) => mark && showPath(mark.path, experiment, bench.element));

  async function onRun() {
    raisedAt = null;
    say({});
    showPath([], experiment, bench.element);
    const { report } = await bench.run(code);
    if (report && !report.error) return submit({ results: { trials: report.trials, path: report.path } });
    raisedAt = report?.trial;
    say({});
  }

  /** @param {{mark?: Api.Mark, solved?: Api.Mark}} state */
  function after({ mark, solved }) {
    const failed = mark ? mark.code?.trial : raisedAt;
    const title = t("code.trial", { rank: failed + 1, total: code.trials.length });
    followMark(mark?.code);
    return [
      Number.isInteger(failed) ? listing("trial", title, asPython(code, failed), false) : nothing,
      solved && listing("example", t("code.example"), solved.expected, !solved.correct),
    ];
  }
  return { control: () => bench.element, after };
}
