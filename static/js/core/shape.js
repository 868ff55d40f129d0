// What a stored snapshot may hold. Only types and sizes are checked here: the server judges the values. Pure.

import { isObject } from "./patch.js";

export const MAX_PINS = 6;
const MAX_SLOT_DEPTH = 16;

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

const problem = record({
  ...all(number, "condition lambda_max angle c divisor degree ridge"),
  ...all(name, "kind model scaling target_scaling loss"),
  ...all(text, "dataset target expression"),
  a: list(list(number)),
  b: list(number),
  table: dictionary(list(orNull(number))),
  features: list(text),
  intercept: flag,
}, "kind");

const optimizer = record({
  ...all(number, "learning_rate headroom momentum alpha eps"),
  method: name,
  betas: pair,
  schedule: either(name, record({ kind: name, ...all(number, "decay factor every") })),
});

const batch = record({ ...all(number, "size seed"), shuffle: flag });

const experiment = record({
  problem,
  optimizer,
  batch,
  ...all(number, "steps epochs max_points"),
  ...all(list(number), "start at"),
  plane: pair,
  validation: record(all(number, "fraction seed")),
  stop: record(all(number, "gradient_norm relative_decrease patience")),
  predict: dictionary(number),
  details: flag,
}, "problem");

const space = record({
  experiment: orNull(experiment),
  side: orNull(name),
  step: orNull((value) => number(value) && value >= 0),
  pins: list(record({ optimizer, batch }), MAX_PINS),
  window: orNull(record(all(pair, "x y"), "x")),
  ...all(flag, "surface basins twin"),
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
