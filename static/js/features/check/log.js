// Reads θ out of whatever a program printed. Values stay the text that was typed, which carries their precision. Pure.

const STEP = /^(steps?|iter|it[eé]rations?|epochs?|[eé]poques?|[eé]tapes?|pas|it|[ikt])$/i;
const NOT_THETA =
  /cost|co[uû]t|loss|perte|err|mse|grad|norm|rate|time|temps|acc|^(j|lr|alpha|eta|α|η|r2|d[jl]?_?d?[wb]|∇j?)$/i;
const INTERCEPT = /^(bias|biais|intercept|constante?)$/i;
const SLOPE = /^(w\d*|m|weights?|slope|pente)$/i;

// What Python and R print around numbers, the index in "theta[0]", and the total in "5/100".
const WRAPPERS = /\b(?:np\.\w+|array|tensor)\(|\b(?:dtype|requires_grad|grad_fn)=[^\s,)]+|^\s*\[\d+\] (?=\s*-?\d)/gm;
const INDICES = /(?<=\p{L})\[(\d+)\]|(?<=\d)\s*\/\s*\d+/gu;
const STEP_LAST =
  /(?<![\d.,]|[=:]\s*)\b(\d+)\s+(steps?|it[eé]rations?|epochs?|[eé]poques?|[eé]tapes?)\b(?!\s*[=:]?\s*\d+\s*:)/iu;

const tokens = (mark) =>
  new RegExp(
    String.raw`(?<number>[-+]?(?:(?:\d+${mark}\d+|\d+\.?|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf(?:inity)?)\b))` +
      String.raw`|(?<word>[\p{L}∇][\p{L}\p{N}_]*)|(?<open>[[(])|[\])]`,
    "giu",
  );

/** A line's step, if it names one, and its values as {name, text}, leaving out costs, gradients and the like. */
function readLine(line, mark) {
  const values = [];
  let [name, step, depth, namedAt] = ["", undefined, 0, 0];
  for (const { groups: { number, word, open } } of line.replace(STEP_LAST, "step $1 ").matchAll(tokens(mark))) {
    if (word) [name, namedAt] = [word, depth];
    else if (!number) depth += open ? 1 : -1;
    else if (STEP.test(name) && /^\d+$/.test(number)) step = Number(number);
    else if (!STEP.test(name) && !NOT_THETA.test(name)) values.push({ name, text: number });
    // Such a name covers one number, or one bracket of them.
    if (!word && !open && depth <= namedAt && (STEP.test(name) || NOT_THETA.test(name))) name = "";
  }
  return { step, values };
}

/** θ begins with the intercept, wherever a log such as "w = 2, b = 1" names it. */
function inOrder(values) {
  const hasSlope = values.some(({ name }) => SLOPE.test(name));
  const isIntercept = ({ name }) => INTERCEPT.test(name) || (hasSlope && name === "b");
  return [...values.filter(isIntercept), ...values.filter((value) => !isIntercept(value))].map(({ text }) => text);
}

function readWith(mark, text, size) {
  const [records, unread] = [[], []];
  let pending = { values: [] };
  const giveUp = () => {
    if (pending.values.length) unread.push({ line: pending.line, count: pending.values.length });
    pending = { values: [] };
  };
  text.split("\n").forEach((line, i) => {
    let { step, values } = readLine(line, mark);
    if (step === undefined && values.length === size + 1 && /^\d+$/.test(values[0].text)) {
      step = Number(values.shift().text);
    }
    // One θ may run over several lines, as a column vector does.
    if (step !== undefined || (pending.values.length && pending.values.length + values.length > size)) giveUp();
    if (!pending.values.length) pending.line = i + 1;
    pending.step ??= step;
    pending.values = pending.values.concat(values);
    if (pending.values.length > size) giveUp();
    if (pending.values.length < size) return;
    records.push({ step: pending.step, theta: inOrder(pending.values) });
    pending = { values: [] };
  });
  giveUp();
  return { records, unread };
}

/**
 * `size` is the number of parameters. A record's `step` is undefined where the log does not give it.
 * @returns {{records: {step?: number, theta: string[]}[], unread: {line: number, count: number}[]}}
 */
export function readLog(log, size) {
  const text = log.replace(/[−–]/g, "-").replace(WRAPPERS, (found) => found.endsWith("(") ? "(" : "").replace(
    INDICES,
    "$1",
  );
  const withCommas = /\d\.\d/.test(text) ? null : readWith(",", text, size);
  return withCommas?.records.length ? withCommas : readWith("\\.", text, size);
}

export const isFinite = ({ theta }) => !theta.some((text) => /n/i.test(text));

/** At most `most` records: the first ones, which tell mistakes apart, then an even spread to the last. */
export function thinned(records, most) {
  if (records.length <= most) return records;
  const head = most / 2;
  const spread = (_, i) => records[head - 1 + Math.round((i + 1) * (records.length - head) / head)];
  return [...records.slice(0, head), ...Array.from({ length: head }, spread)];
}
