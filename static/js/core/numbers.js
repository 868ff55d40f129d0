// Numbers as people write them. Pure: `marks` is the language's {decimal, group}.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** A raised number, as a group. `normalize("NFKC")` lowers it. */
export const RAISED = /(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)/;
export const ROUNDING = 1e-14; // as a share: values closer than this differ by a few roundings
export const ROUNDED_ZERO = 1e-12; // of a factor such as 1 − ηλ, which is 0 but for rounding
const MOST_DIGITS = 17; // enough to tell any two floats apart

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

/** The fewest digits, from `digits` up, with which `value` stays on its own side of `limit`. */
function digitsBeside(value, limit, digits) {
  const side = Math.abs(value - (limit ?? NaN)) > ROUNDING * Math.abs(value) ? Math.sign(value - limit) : 0;
  while (side && digits < MOST_DIGITS && Math.sign(roundTo(value, digits) - limit) !== side) digits++;
  return digits;
}

/**
 * 44,170 or 44 170; 0.82 or 0,82; 7.768×10⁻¹¹. A figure that does not apply is a dash, and a hidden one (NaN) is "?".
 * `zeros` keeps trailing zeros; under `small`, a power of ten is used; it is never rounded onto or across `limit`.
 * `typed` writes it as one types it in a box: 44170, -1.881e-4.
 */
export function formatNumber(
  value,
  marks,
  { digits = 4, zeros = false, small = 1e-4, limit = NaN, typed = false } = {},
) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "?" : "–";
  digits = digitsBeside(value, limit, digits);
  const size = Math.abs(value);
  const shorten = (text) => zeros ? text : text.replace(/\.0*$|(\.\d*?)0+$/, "$1");
  const [mantissa, exponent] = size.toExponential(digits - 1).split("e");
  const power = `${shorten(mantissa)}${typed ? `e${Number(exponent)}` : `×10${superscript(Number(exponent))}`}`;
  const isPower = size < small || size >= (typed ? 1e21 : Math.max(1e7, 10 ** digits));
  let text = isPower ? power.replace(/^1×/, "") : shorten(size.toFixed(clamp(digits - 1 - Number(exponent), 0, 100)));
  if (size === 0) text = "0";
  if (typed && size >= 1e6 && power.length < text.length) text = power;
  const [whole, fraction] = text.split(".");
  const grouped = typed ? whole : whole.replace(/\B(?=(\d{3})+$)/g, marks.group);
  return (value < 0 ? typed ? "-" : "−" : "") + grouped + (fraction ? marks.decimal + fraction : "");
}

/** Reads 0.9, 0,9, 1e-4, 4×10¹¹, 10^6, 44 170 and, where the comma groups digits, 44,170. Otherwise NaN. */
export function parseNumber(typed, marks) {
  let text = typed.replace(/[\s'’]/g, "").replace(RAISED, (power) => `^${power.normalize("NFKC")}`).replace(
    /[−–]/g,
    "-",
  )
    .replace(/[×x*·]10\^/, "e").replace(/^([-+]?)10\^/, "$11e");
  if (marks.group === "," && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) text = text.replaceAll(",", "");
  text = text.replace(",", ".");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
