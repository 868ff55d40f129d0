// The list of lessons, with the student's progress.

import { perform } from "../../api/channel.js";
import { request } from "../../api/client.js";
import { h, icon, loadStyle } from "../../core/dom.js";
import { number, t } from "../../core/i18n.js";
import { notifyRefusal } from "../../core/notices.js";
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
  const { marks } = progressOf(id);
  const right = questions.filter((step) => marks[step] === "right").length;
  const isDone = questions.length > 0 && questions.every((step) => marks[step]);
  const score = questions.some((step) => marks[step]) && t("lessons.score", { right, total: questions.length });

  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog.close();
    goTo({ id });
  }
  const badge = h("span", { class: "badge" }, isDone ? icon("converge") : number(index + 1));
  const status = score && h("small", {}, isDone ? `${t("lessons.done")} · ${score}` : score);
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

/** @param {string} [finished] The lesson that has just ended: the next one is offered. */
export async function open(finished) {
  const lessons = await perform((signal) => request("lessons", undefined, signal)).catch(notifyRefusal);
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
