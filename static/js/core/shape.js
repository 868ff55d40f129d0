// What a stored snapshot may hold. Only types and sizes are checked here: the server judges the values. Pure.

import { FIELDS } from "./fields.js";
import { isObject } from "./patch.js";

export const MAX_PINS = 6; // each has a colour of its own
const MAX_PARTS = 50; // leaves room for the parts of a later release
const MAX_SLOT_DEPTH = 16; // a deck, the deepest slot, needs about ten

const number = Number.isFinite;
const flag = (value) => typeof value === "boolean";
const text = (value) => typeof value === "string" && value.length <= 5000;
const name = (value) => text(value) && /^[a-z][a-z0-9_-]{0,39}$/.test(value) && !(value in Object.prototype);
const either = (...checks) => (value) => checks.some((check) => check(value));
const orNull = (check) => (value) => value === null || check(value);
const list = (check, most = Infinity) => (value) => Array.isArray(value) && value.length <= most && value.every(check);
const pair = (value) => list(number)(value) && value.length === 2;
const dictionary = (check) => (value) => isObject(value) && Object.values(value).every(check);
const record = (fields, ...required) => (value) =>
  isObject(value) && required.every((field) => Object.hasOwn(value, field)) &&
  Object.entries(value).every(([field, inner]) => Object.hasOwn(fields, field) && fields[field](inner));
const all = (check, names) => Object.fromEntries(names.split(" ").map((field) => [field, check]));
const shallow = (value, depth = 0) =>
  typeof value !== "object" || value === null ||
  (depth < MAX_SLOT_DEPTH && Object.values(value).every((inner) => shallow(inner, depth + 1)));

const SIMPLE = { number, integer: number, boolean: flag, string: text, name, null: (value) => value === null };

/** @param {Shape[]} shapes */
const anyOf = (shapes) =>
  either(...shapes.map((shape) => {
    if (typeof shape === "string") return SIMPLE[shape];
    const check = shape.map ? dictionary(anyOf(shape.map)) : list(anyOf(shape.list));
    return (value) => check(value) && (!shape.length || value.length === shape.length);
  }));

/** The check of the request's field at `path`, which may be a value, a record of other fields, or either. */
function field(path, ...required) {
  const names = namesUnder(`${path}.`);
  const inner = Object.fromEntries(names.map((name) => [name, field(`${path}.${name}`)]));
  return either(anyOf(FIELDS[path]?.shapes ?? []), (value) => names.length > 0 && record(inner, ...required)(value));
}

const namesUnder = (prefix) =>
  Object.keys(FIELDS).filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length).split(".")[0]);

const fields = Object.fromEntries(namesUnder("").map((name) => [name, field(name)]));
const { optimizer, batch } = fields;
const experiment = record({ ...fields, problem: field("problem", "kind") }, "problem");

const space = record({
  experiment: orNull(experiment),
  side: orNull(name),
  step: orNull((value) => number(value) && value >= 0),
  pins: list(record({ optimizer, batch }), MAX_PINS),
  window: orNull(record(all(pair, "x y"), "x")),
  main: orNull(list(name, 2)),
  screen: orNull(list(name, MAX_PARTS)),
  camera: orNull((value) => list(number)(value) && value.length === 3),
  ...all(flag, "basins twin arrows plain_cost"),
});

export const isSnapshot = record(
  {
    tab: name,
    space,
    options: flag,
    concealed: record(all(flag, "verdict path")),
    slots: (value) => isObject(value) && Object.keys(value).every(name) && shallow(value),
    table_omitted: flag,
  },
  "tab",
  "space",
);
