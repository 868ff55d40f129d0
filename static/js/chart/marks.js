// What a view may put on a chart, in data coordinates. Colours are names of CSS tokens; sizes are pixels at scale 1.

/**
 * `points` may hold nulls as gaps. Options: color, width, dash ([on, off]), opacity, exit (an arrow where it leaves),
 * zigzags (where its strokes crowd, only some are bold).
 */
export const line = (points, style) => ({ type: "line", points, ...style });

/** Across the whole plot, at {x} or at {y}. Options as for `line`. */
export const rule = (at, style) => ({ type: "rule", ...at, ...style });

/** Options: color, size (radius), hollow, opacity, shape ("cross", "star", "diamond", "triangle"), hover (i → lines). */
export const dots = (points, style) => ({ type: "dots", points, ...style });

/** Filled outlines (even-odd), under everything else. Options: color, opacity, edge (the outline's opacity). */
export const band = (rings, style) => ({ type: "band", rings, ...style });

/**
 * A smooth map under everything else: `values` from 0 to 1 on an even grid over the ranges `x` and `y`, bottom row
 * first. It is clear at ½, and deepens toward `colors[0]` at 0 and `colors[1]` at 1.
 */
export const shade = (map) => ({ type: "shade", ...map });

/** Options: color, width, opacity. */
export const arrow = (from, to, style) => ({ type: "arrow", from, to, ...style });

/**
 * Stays in the frame and off earlier labels. Options: color, bold, gap, sides (to try in turn, from "right", "left",
 * "above", "below"), optional (left out when there is no room or its point is out of view).
 */
export const label = (at, text, style) => ({ type: "label", at, text, ...style });

export const BESIDE_A_RULE = { sides: ["above", "below"], gap: 4, optional: true };

/** A remark in a corner, such as "top-right", or in the "heading" above the plot, clear of the data. Options: color, bold. */
export const note = (corner, text, style) => ({ type: "note", corner, text, ...style });

/** A rectangle, as a ring for `band`. @type {(x: number[], y: number[]) => number[][]} */
export const box = ([x0, x1], [y0, y1]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
