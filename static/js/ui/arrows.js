// Moving something with the arrow keys.

import { endGesture } from "../core/store.js";

/** A run of key presses is one gesture, which ends after this long without another. */
const REST_MS = 350;
let timer;

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

export const keepGesture = () => clearTimeout(timer);

export function endGestureSoon(name, ms = REST_MS) {
  keepGesture();
  timer = setTimeout(() => endGesture(name), ms);
}
