// Nobody scrolls a projector. Text is sized to its box, and a long table shows the rows and columns that matter.

import { setAttribute } from "../../core/dom.js";

/** The boxes whose content is sized, and how much each may be enlarged. */
const BOXES = {
  "#scene-title, #verdict, #toolbar, #readouts, #lesson-body": 1,
  "#main-views .scroller": 1.6,
};
const SMALLEST = 0.35; // under it, the back row could read nothing
const COMFORTABLE = 0.7; // a table gives up columns before it shrinks past this
const HALVINGS = 5; // finds the size to a few percent
const MOST_ROWS = 11; // steps 0 to 10
const COLUMN_COUNTS = [9, 7, 6, 5, 4];
const NEIGHBOURS = 2; // the row in focus, and the one that leads to it

/** Of `count` places, the first few and those up to `focus`. */
const isKept = (place, count, most, focus) =>
  count <= most || focus < most
    ? place < most
    : place < most - NEIGHBOURS || (place <= focus && place > focus - NEIGHBOURS);

/** The stylesheet hides what is marked, and draws a dashed line in its place. @param {HTMLTableElement} table */
function abridge(table, columns) {
  const rows = [...table.tBodies[0]?.rows ?? []];
  const current = rows.findIndex((row) => row.hasAttribute("aria-current"));
  rows.forEach((row, i) =>
    setAttribute(row, "data-skipped", !isKept(i, rows.length, MOST_ROWS, current < 0 ? rows.length - 1 : current))
  );
  for (const { cells } of table.rows) {
    [...cells].forEach((cell, i) =>
      setAttribute(cell, "data-skipped", !isKept(i, cells.length, columns, cells.length - 1))
    );
  }
}

/** @param {HTMLElement} box */
function fit(box, largest) {
  const fitsAt = (zoom) => {
    box.style.setProperty("--fit", String(zoom));
    return box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight;
  };
  for (const table of box.querySelectorAll("table")) {
    COLUMN_COUNTS.some((columns) => {
      abridge(table, columns);
      return fitsAt(COMFORTABLE);
    });
  }
  if (fitsAt(largest)) return;
  let [small, large] = [SMALLEST, largest];
  for (let i = 0; i < HALVINGS; i++) {
    const middle = (small + large) / 2;
    [small, large] = fitsAt(middle) ? [middle, large] : [small, middle];
  }
  fitsAt(small);
}

const watched = new WeakSet();

/** From now on, fits each box again when it or its content changes, while `isOn()`. Call it after each drawing. */
export function keepFitted(isOn) {
  for (const [selector, largest] of Object.entries(BOXES)) {
    for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))) {
      if (watched.has(box)) continue;
      watched.add(box);
      const refit = () => isOn() && box.clientWidth > 0 && fit(box, largest);
      const content = { subtree: true, childList: true, characterData: true };
      box.classList.add("fitted");
      new MutationObserver(refit).observe(box, { ...content, attributeFilter: ["hidden", "open", "aria-current"] });
      // A frame later, since fitting may itself change the box's size.
      new ResizeObserver(() => requestAnimationFrame(refit)).observe(box);
      document.fonts.addEventListener("loadingdone", refit);
    }
  }
}
