// The server's paragraphs and spans as elements. Text stays text, and TeX goes to KaTeX, which trusts none of it.

import { h } from "../../core/dom.js";
import { typeset } from "../../ui/math.js";

const PUNCTUATION = /^\u00a0?[.,;:?!)]*/;

/**
 * Punctuation goes inside the box of the formula before it, or a line could start with it.
 * @param {Api.Span[]} spans
 */
function nodesOf(spans) {
  const tail = (i) =>
    spans[i]?.kind === "math" && ["text", "strong"].includes(spans[i + 1]?.kind)
      ? PUNCTUATION.exec(spans[i + 1].text)[0]
      : "";
  return spans.map(({ kind, text, bold }, i) => {
    if (kind === "text") return text.slice(tail(i - 1).length);
    if (kind === "strong") return h(kind, {}, text.slice(tail(i - 1).length));
    if (kind === "code") return bold ? h("strong", {}, h(kind, {}, text)) : h(kind, {}, text);
    const formula = h("span");
    typeset(formula, bold && kind === "math" ? `\\boldsymbol{${text}}` : text, { display: kind === "display" });
    return h("span", { class: kind }, formula, tail(i));
  });
}

/** For a label or a button, which hold no paragraphs. */
export const inline = (paragraphs) => h("span", {}, paragraphs.flatMap(({ spans }) => nodesOf(spans)));

/** @param {Api.Paragraph[]} paragraphs */
export function prose(paragraphs) {
  const blocks = [];
  for (const { bullet, spans } of paragraphs) {
    if (bullet && blocks.at(-1)?.localName !== "ul") blocks.push(h("ul"));
    if (bullet) blocks.at(-1).append(h("li", {}, nodesOf(spans)));
    else blocks.push(h("p", {}, nodesOf(spans)));
  }
  return blocks;
}
