// A link may come with its answer hidden, for the reader to predict. Where no talk or lesson panel does, this reveals it.

import { byId, h, icon, loadStyle, show } from "../../core/dom.js";
import { redrawNow } from "../../core/frame.js";
import { EXTENSIONS } from "../../core/plugins.js";
import { conceal, getState } from "../../core/store.js";
import { play } from "../../ui/player.js";

await loadStyle("css/classroom.css");

/** @returns {Render} */
export function mount() {
  const button = h("button", { id: "reveal" }, icon("concealed"), h("span", { t: "present.reveal" }));
  button.onclick = () => {
    const { path } = getState().concealed;
    conceal({ path: false, verdict: false });
    redrawNow();
    byId("play").focus();
    if (path) play(0);
  };
  byId("main-views").append(button);
  return (view) => show(button, EXTENSIONS.reveal.applies(view));
}
