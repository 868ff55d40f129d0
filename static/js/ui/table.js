// A table of figures, and the box in which it scrolls under its heading.

import { html, nothing } from "../core/html.js";
import { t } from "../core/i18n.js";

/** Its first cell heads it. `kind` is its class. @param {any[]} cells */
export const tableRow = ([first, ...cells], { kind = nothing, step = nothing } = {}) =>
  html`
    <tr class=${kind} data-step=${step}>
      <th scope="row">${first}</th>${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>
  `;

export const figuresTable = (headings, rows, name = nothing) =>
  html`
    <table class="figures" aria-label=${name}>
      <thead>
        <tr>${headings.map((text) => html`<th scope="col">${text}</th>`)}</tr>
      </thead>
      <tbody>${rows}</tbody>
    </table>
  `;

/** `name` is a catalogue key. */
export const scroller = (name, content) =>
  html`<div class="scroller" tabindex="0" role="group" aria-label=${t(name)}>${content}</div>`;
