// Numbers as people write them. Pure: `marks` is the language's {decimal, group}.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export const superscript = (integer) => String(integer).replace("-", "⁻").replace(/\d/g, (d) => SUPERSCRIPTS[d]);
export const subscript = (integer) => String(integer).replace(/\d/g, (d) => "₀₁₂₃₄₅₆₇₈₉"[d]);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const roundTo = (value, digits) => Number(value.toPrecision(digits));

/** The smallest and the largest finite value. */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

/**
 * For reading: 44,170 or 44 170; 0.82 or 0,82; 7.768×10⁻¹¹. A figure that does not apply is a dash.
 * `zeros` keeps trailing zeros; under `small`, a power of ten is used.
 */
export function formatNumber(value, marks, { digits = 4, zeros = false, small = 1e-4 } = {}) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const shorten = (text) => zeros ? text : String(Number(text));
  let text;
  if (size === 0) text = "0";
  else if (size < small || size >= Math.max(1e7, 10 ** digits)) {
    const [mantissa, exponent] = size.toExponential(digits - 1).split("e");
    text = `${shorten(mantissa)}×10${superscript(Number(exponent))}`.replace(/^1×/, "");
  } else text = size >= 10 ** (digits - 1) - 0.5 ? size.toFixed(0) : shorten(size.toPrecision(digits));
  const [whole, fraction] = text.split(".");
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, marks.group);
  return (value < 0 ? "−" : "") + grouped + (fraction ? marks.decimal + fraction : "");
}

/** Rounds, but never onto or across a `limit` that the value is not at. */
function roundBeside(value, limit, digits) {
  const [rounded, side] = [roundTo(value, digits), Math.sign(value - limit)];
  if (!side || Math.sign(rounded - limit) === side) return rounded;
  return roundTo(rounded + side * 10 ** (Math.floor(Math.log10(Math.abs(value))) + 1 - digits), digits);
}

/** For a box, where it must be easy to edit: 0,9 or 1.881e-4. Typed back, it is on the same side of `limit`. */
export function editableNumber(value, marks, limit) {
  const size = Math.abs(value);
  const rounded = Number.isSafeInteger(value) ? value : roundBeside(value, limit, 5);
  const exponential = rounded.toExponential().replace("e+", "e");
  const isShorter = size >= 1e6 && exponential.length < String(rounded).length;
  return ((size > 0 && size < 1e-3) || isShorter ? exponential : String(rounded)).replace(".", marks.decimal);
}

/** Reads 0.9, 0,9, 1e-4, 4×10¹¹, 10^6, 44 170 and, where the comma groups digits, 44,170. Otherwise NaN. */
export function parseNumber(typed, marks) {
  let text = typed.replace(/[\s'’]/g, "").replace(/[−–]/g, "-")
    .replace(
      /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$/,
      (power) => `^${power.replace("⁻", "-").replace(/[^-]/g, (d) => SUPERSCRIPTS.indexOf(d))}`,
    )
    .replace(/[×x*·]10\^/, "e").replace(/^([-+]?)10\^/, "$11e");
  if (marks.group === "," && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) text = text.replaceAll(",", "");
  text = text.replace(",", ".");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
