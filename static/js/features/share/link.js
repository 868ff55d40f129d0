// Sharing by link, by frame or by file.

import { experimentDocument } from "../../core/documents.js";
import { h, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { isLocalOnly, linkTo, openFile, portableSnapshot } from "../../core/snapshots.js";
import { copyBox, downloadJson, fileButton } from "../../ui/dialog.js";

function frameCode(src, hasLesson) {
  const size = {
    ...hasLesson ? { width: 1000, height: 640 } : { width: 800, height: 500 },
    style: "max-width: 100%; border: 0",
  };
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  for (const entry of Object.entries({ src, title: "Descent Explorer", loading: "lazy", ...size })) {
    frame.setAttribute(...entry);
  }
  return frame.outerHTML;
}

export function mount(panel, { say, attempt, close }) {
  const link = copyBox("share-address", "share.address", say);
  const frame = copyBox("share-frame", "share.frame", say);
  const tooLarge = h("p", { id: "share-too-large", class: "caution", t: "share.too_large" });
  const localOnly = h("p", { class: "footnote", t: "share.local_only" });
  const save = h("button", { id: "share-save", t: "share.save_file" });
  save.onclick = () => {
    downloadJson("descent-experiment.json", experimentDocument(portableSnapshot()));
    say(t("share.saved", { name: "descent-experiment.json" }));
  };
  const open = fileButton("share-open", "share.open_file", (file) =>
    attempt(async () => {
      await openFile(file);
      close();
    }));
  panel.append(tooLarge, link.element, frame.element, localOnly, h("div", { class: "buttons" }, save, open));

  return async () => {
    const shot = portableSnapshot();
    const [address, embedded] = await Promise.all([linkTo(shot), linkTo(shot, "embed")]);
    link.fill(address);
    frame.fill(embedded && frameCode(embedded, shot.slots.lesson));
    for (const { element } of [link, frame]) show(element, address);
    show(localOnly, address && isLocalOnly());
    show(tooLarge, !address);
    save.classList.toggle("primary", !address);
  };
}
