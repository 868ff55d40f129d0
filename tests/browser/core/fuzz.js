// Run in the page by test_link_fuzz.py, with `load` and `argument` = {count, documents} at hand.
const { decodeLink, LinkError, pack } = await load("core/link.js");
const { isSnapshot } = await load("core/shape.js");
const { deckDocument, experimentDocument, readDocument, readText } = await load("core/documents.js");
const tabs = Object.keys((await load("core/plugins.js")).TABS);

let seed = 7; // Park and Miller's generator, so that a failure repeats
const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
const below = (count) => Math.floor(random() * count);
const pick = (list) => list[below(list.length)];

const KEYS = ["__proto__", "constructor", "prototype", "toString", "length", "table", "deck", "version", "0", ""];
const JUNK = `null true 0 -1 1 0.5 1e308 99 "" "valley" "constructor" "<script>" "\\ud800" [] {} [[]] [null] [1,2]
  {"__proto__":{"polluted":1}} {"constructor":{"prototype":{"polluted":1}}} {"length":1e9} {"toString":1}
  "${"x".repeat(6000)}" ${"[".repeat(300)}${"]".repeat(300)}`.split(/\s+/).map((text) => JSON.parse(text));

/** One value, somewhere inside, is replaced, added or removed. */
function spoil(value) {
  if (typeof value !== "object" || value === null || random() < 0.06) return pick(JUNK);
  const entries = Object.entries(value);
  const [i, chance] = [below(entries.length), random()];
  if (chance < 0.08 || !entries.length) entries.push([pick(KEYS), pick(JUNK)]);
  else if (chance < 0.16) entries.splice(i, 1);
  else entries[i][1] = spoil(entries[i][1]);
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

function mistype(text) {
  const at = below(text.length);
  return text.slice(0, at) + pick([..."Az9-_%&=#\"{]\\ \0é", ""]) + (random() < 0.2 ? "" : text.slice(at + below(3)));
}

const snapshotsOf = ({ snapshot, scenes }) => snapshot ? [snapshot] : scenes.map((scene) => scene.snapshot);
const { count, documents } = argument;
const snapshots = documents.flatMap((document) => snapshotsOf(readDocument(document, tabs)));
const linkOf = async (value) => `#v=1&s=${await pack(value)}`;

/** What opens must be saved and opened again unchanged. */
function reread(text) {
  const read = readText(text, tabs);
  const saved = read.scenes ? deckDocument(read.scenes) : experimentDocument(read.snapshot);
  if (JSON.stringify(readText(JSON.stringify(saved), tabs)) !== JSON.stringify(read)) throw new Error("changed");
  return snapshotsOf(read);
}

const DECODERS = {
  "spoilt link": async () => [await decodeLink(await linkOf(spoil(pick(snapshots))))],
  "mistyped link": async () => [await decodeLink(mistype(await linkOf(pick(snapshots))))],
  "spoilt deck link": async () => {
    const { slots } = await decodeLink(await linkOf({ tab: "valley", space: {}, slots: { deck: spoil(pick(documents)) } }));
    return snapshotsOf(readDocument(slots.deck, tabs));
  },
  "spoilt file": () => reread(JSON.stringify(spoil(pick(documents)))),
  "mistyped file": () => reread(mistype(JSON.stringify(pick(documents)))),
};

const [outcomes, opened] = [{}, []];
for (let i = 0; i < count; i++) {
  const [name, decode] = Object.entries(DECODERS)[i % Object.keys(DECODERS).length];
  let outcome;
  try {
    const found = await decode();
    outcome = found.every(isSnapshot) ? "opened" : `${name}, input ${i}: opened with a wrong shape`;
    if (name === "spoilt link" && tabs.includes(found[0].tab)) opened.push(JSON.stringify(found[0]));
  } catch (error) {
    outcome = error instanceof LinkError ? "refused" : `${name}, input ${i}: ${error}`;
  }
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}
return { outcomes, polluted: "polluted" in {}, opened: [...new Set(opened)] };
