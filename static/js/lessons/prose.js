// The server's paragraphs and spans as elements. Text stays text, and TeX goes to KaTeX, which trusts none of it.

import { h } from "../dom.js";
import { typeset } from "../math.js";

function span({ kind, text }) {
  if (kind === "text") return text;
  if (kind === "strong") return h("strong", {}, text);
  const element = h("span", { class: kind });
  typeset(element, text, { display: kind === "display" });
  return element;
}

/** For a label or a button, which hold no paragraphs. */
export const inline = (paragraphs) => h("span", {}, paragraphs.flatMap(({ spans }) => spans.map(span)));

export function prose(paragraphs) {
  const blocks = [];
  for (const { bullet, spans } of paragraphs) {
    if (bullet && blocks.at(-1)?.localName !== "ul") blocks.push(h("ul"));
    if (bullet) blocks.at(-1).append(h("li", {}, spans.map(span)));
    else blocks.push(h("p", {}, spans.map(span)));
  }
  return blocks;
}
