// The control of a lesson's coding question. Her function runs here; only its results go to be marked.

import { h, show } from "../../core/dom.js";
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

/**
 * @param {Element} host Takes the editor.
 * @param {Element} after Takes what goes under the lesson's feedback.
 * @param {Api.CodeView} code
 * @param {{name: string, experiment: Api.Experiment, submit: (fields: object) => void, clearFeedback: () => void}} step
 */
export function mount(host, after, code, { name, experiment, submit, clearFeedback }) {
  const bench = workbench({ name, starter: code.starter, onRun });
  const [trial, example] = [fold("trial"), fold("example")];
  host.append(bench.element);
  after.append(trial.element, example.element);

  /** @param {number | null} [index] */
  function showTrial(index) {
    if (!Number.isInteger(index)) return show(trial.element, false);
    trial.fill(t("code.trial", { rank: index + 1, total: code.trials.length }), asPython(code, index));
  }

  async function onRun() {
    clearFeedback();
    showTrial(null);
    showPath([], experiment, host);
    const { report } = await bench.run(code);
    if (report?.error) showTrial(report.trial);
    else if (report) submit({ results: { trials: report.trials, path: report.path } });
  }

  let isSolved = false;
  return {
    /** @param {Api.CodeMark | null} mark Null with the solution alone. */
    showMark(mark) {
      isSolved = mark?.trial === null;
      showTrial(mark?.trial);
      if (mark) showPath(mark.path, experiment, host);
    },
    /** @param {string} source */
    showExample(source) {
      example.fill(t("code.example"), source);
      example.element.open = !isSolved;
    },
  };
}

/** Some Python under a title, folded. @param {string} name */
function fold(name) {
  const [title, text] = [h("summary"), h("pre", { tabindex: 0 })];
  const element = h("details", { class: `listing ${name}`, hidden: true }, title, text);
  function fill(heading, source) {
    [title.textContent, text.textContent] = [heading, source];
    show(element, true);
  }
  return { element, fill };
}
