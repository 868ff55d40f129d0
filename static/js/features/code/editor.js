// A box for Python. What is typed in it is kept in this browser, and never in a link.

import { config } from "../../core/config.js";
import { h } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { isObject } from "../../core/patch.js";
import { stored } from "../../core/stored.js";

const cm = await import(new URL(`${config.assets}vendor/codemirror/codemirror.min.js`, location.href).href);

const drafts = stored("localStorage", "code");
const allDrafts = () => isObject(drafts.read()) ? drafts.read() : {};

const markLine = cm.StateEffect.define();
/** The line that raised an error, until the next edit. */
const faultyLine = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, { effects, docChanged }) {
    const marked = effects.find((effect) => effect.is(markLine));
    if (!marked) return docChanged ? cm.Decoration.none : marks;
    return cm.Decoration.set(marked.value.map((at) => cm.Decoration.line({ class: "faulty" }).range(at)));
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** @param {{name: string, starter: string, onRun: () => void}} options `name` is the draft's. */
export function editor({ name, starter, onRun }) {
  const element = h("div", { class: "editor" });
  // The page would take what is pasted as a table, and a key as a shortcut. A presenter's clicker must still work.
  element.onpaste = (event) => event.stopPropagation();
  element.addEventListener("keydown", (event) => event.key?.startsWith("Page") || event.stopPropagation());

  function save({ docChanged, state }) {
    if (!docChanged) return;
    const text = state.doc.toString();
    drafts.write({ ...allDrafts(), [name]: text === starter ? undefined : text });
  }
  const draft = allDrafts()[name];
  const view = new cm.EditorView({
    parent: element,
    doc: typeof draft === "string" ? draft : starter,
    extensions: [
      cm.pythonLanguage,
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.lineNumbers(),
      cm.history(),
      cm.keymap.of([
        { key: "Mod-Enter", run: () => (onRun(), true) },
        cm.indentWithTab,
        ...cm.defaultKeymap,
        ...cm.historyKeymap,
      ]),
      cm.EditorView.contentAttributes.of(() => ({ "aria-label": t("code.editor"), tabindex: "0" })),
      cm.EditorView.updateListener.of(save),
      faultyLine,
    ],
  });
  const startOf = (line) => view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines))).from;

  return {
    element,
    text: () => view.state.doc.toString(),
    /** It can be undone. @param {string} text */
    replace: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } }),
    /** @param {number | null} line Counted from 1. */
    mark(line) {
      const places = line ? [startOf(line)] : [];
      const scrolls = places.map((at) => cm.EditorView.scrollIntoView(at, { yMargin: 40 }));
      view.dispatch({ effects: [markLine.of(places), ...scrolls] });
    },
    /** @param {number} line */
    goTo(line) {
      view.dispatch({ selection: { anchor: startOf(line) }, scrollIntoView: true });
      view.focus();
    },
  };
}
