// The list of lessons, with the student's progress.

import { perform } from "../../api/channel.js";
import { request } from "../../api/client.js";
import { h, icon, loadStyle } from "../../core/dom.js";
import { number, t } from "../../core/i18n.js";
import { notifyRefusal } from "../../core/notices.js";
import { setSlot } from "../../core/store.js";
import { goTo } from "./course.js";
import { forgetProgress, progressOf } from "./progress.js";

await loadStyle("css/lessons.css");

const list = h("ol");
const close = h("button", { class: "plain square", label: "app.close", onclick: () => dialog.close() }, icon("close"));
const forget = h("button", { id: "lessons-forget", class: "small plain", t: "lessons.forget" });
const dialog = h(
  "dialog",
  { id: "lessons", "aria-labelledby": "lessons-title", closedby: "any" },
  h("header", {}, h("h2", { id: "lessons-title", t: "lessons.title" }), close),
  list,
  h("footer", {}, h("p", { t: "lessons.private" }), forget),
);
document.body.append(dialog);

/** @param {Api.LessonSummary} lesson */
function entryOf({ id, title, summary, url, questions }, index) {
  const { marks, finished } = progressOf(id);
  const right = questions.filter((step) => marks[step] === "right").length;
  const isDone = finished || (questions.length > 0 && questions.every((step) => marks[step]));
  const score = questions.some((step) => marks[step]) && t("lessons.score", { right, total: questions.length });

  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog.close();
    setSlot("scene", null, { replace: true }); // the clicker now turns this lesson, and not the deck
    goTo({ id });
  }
  const badge = h("span", { class: "badge" }, isDone ? icon("converge") : number(index + 1));
  const words = [isDone && t("lessons.done"), score].filter(Boolean).join(" · ");
  const status = words && h("small", {}, words);
  const link = h(
    "a",
    { href: url, "data-lesson": id, "data-done": isDone, onclick },
    badge,
    h("strong", {}, title),
    status,
    h("span", {}, summary),
  );
  return h("li", {}, link);
}

const fetchLessons = () => perform((signal) => request("lessons", undefined, signal)).catch(notifyRefusal);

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
  const fill = () => list.replaceChildren(...lessons.map(entryOf));
  forget.onclick = () => {
    if (!confirm(t("lessons.forget_sure"))) return;
    forgetProgress();
    fill();
  };
  fill();
  if (!dialog.open) dialog.showModal();
  const links = [...list.querySelectorAll("a")];
  const following = links.slice(lessons.findIndex(({ id }) => id === finished) + 1);
  const offered = following.find((link) => !link.hasAttribute("data-done"));
  offered?.classList.add("offered");
  offered?.focus();
}
