// In a course page's frame: a way to the full explorer, which keeps up with what the reader does.

import { byId, h, icon } from "../../core/dom.js";
import { language } from "../../core/i18n.js";
import { encodeLink } from "../../core/link.js";
import { onSettle, snapshot } from "../../core/store.js";

export function mount() {
  const link = h("a", { id: "open-in-full", target: "_blank" }, h("span", { t: "share.open_in_full" }), icon("share"));
  let latest = 0;
  async function follow() {
    const turn = ++latest;
    const { fragment } = await encodeLink(snapshot());
    if (turn === latest) link.href = `?lang=${language()}#${fragment}`;
  }
  byId("actions").before(link);
  onSettle(follow);
  follow();
}
