// The list of lessons, with the student's progress.

import { ask } from "../../api/channel.js";
import { loadStyle } from "../../core/dom.js";
import { glyph, html, textButton } from "../../core/html.js";
import { number, t } from "../../core/i18n.js";
import { notifyRefusal } from "../../core/notices.js";
import { setSlot } from "../../core/store.js";
import { modal } from "../../ui/modal.js";
import { goTo } from "./course.js";
import { forgetProgress, progressOf } from "./progress.js";

await loadStyle("css/lessons.css");

/** @type {Api.LessonSummary[]} */
let listed = [];
/** The lesson to take next. */
let offered;

function forget() {
  if (confirm(t("lessons.forget_sure"))) forgetProgress();
  draw();
}

const { dialog, draw, open: show } = modal("lessons", "lessons.title", () => {
  const forgetter = textButton("lessons-forget", "lessons.forget", forget, { kind: "small plain" });
  return html`
    <ol>${listed.map(entryOf)}</ol>
    <footer><p>${t("lessons.private")}</p>${forgetter}</footer>
  `;
});

/** @param {Api.LessonSummary} lesson */
function isDone({ id, questions }) {
  const { marks, finished } = progressOf(id);
  return finished || (questions.length > 0 && questions.every((step) => marks[step]));
}

/** @param {Api.LessonSummary} lesson */
function entryOf(lesson, index) {
  const { id, title, summary, url, questions } = lesson;
  const { marks } = progressOf(id);
  const right = questions.filter((step) => marks[step] === "right").length;
  const score = questions.some((step) => marks[step]) && t("lessons.score", { right, total: questions.length });

  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog.close();
    setSlot("scene", null, { replace: true }); // the clicker now turns this lesson, and not the deck
    goTo({ id });
  }
  const status = [isDone(lesson) && t("lessons.done"), score].filter(Boolean).join(" · ");
  return html`
    <li>
      <a href=${url} class=${lesson === offered ? "offered" : ""} data-lesson=${id} ?data-done=${isDone(lesson)}
        @click=${onclick}>
        <span class="badge">${isDone(lesson) ? glyph("converge") : number(index + 1)}</span>
        <strong>${title}</strong>${status && html`<small>${status}</small>`}<span>${summary}</span>
      </a>
    </li>
  `;
}

const fetchLessons = () => ask("lessons").catch(notifyRefusal);

/** On a projector a clicker could not choose from the list, so the next lesson simply begins. */
export async function openFollowing(finished) {
  const lessons = await fetchLessons();
  const following = lessons?.[lessons.findIndex(({ id }) => id === finished) + 1];
  if (following) await goTo({ id: following.id, step: 0 });
}

/** @param {string} [finished] The lesson that has just ended: the next one is offered. */
export async function open(finished) {
  const lessons = await fetchLessons();
  if (!lessons) return;
  listed = lessons;
  offered = lessons.slice(lessons.findIndex(({ id }) => id === finished) + 1).find((lesson) => !isDone(lesson));
  show();
  dialog.querySelector(".offered")?.focus();
}
