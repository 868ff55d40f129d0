"""The page's pure modules, and its catalogues."""

import json
import re

import pytest

from descent_explorer._root import ROOT
from descent_explorer.text.messages import LANGUAGES, catalogue

from .explorer import run_script

ENGLISH, FRENCH = {"decimal": ".", "group": ","}, {"decimal": ",", "group": "\u202f"}
# A seeded generator (Park and Miller), so that a failure repeats.
RANDOM = "let seed = 1; const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;"


@pytest.fixture
def page(open_page):
    return open_page()


def test_numbers_are_read_as_people_type_them(page):
    cases = [
        *[(text, marks, 0.9) for text in ("0,9", "0.9", " .9 ", "9e-1") for marks in (ENGLISH, FRENCH)],
        ("44,170", ENGLISH, 44170),
        ("44,170", FRENCH, 44.17),
        ("0,125", ENGLISH, 0.125),
        ("44 170", FRENCH, 44170),
        ("−1,5×10⁻⁴", FRENCH, -1.5e-4),
        ("10^12", ENGLISH, 1e12),
        *[(text, ENGLISH, None) for text in ("", "ten", "1,2,3", "0x10", "1e999", "Infinity", "1e")],
    ]
    read = run_script(
        page,
        """const { parseNumber } = await load("core/numbers.js");
        return argument.map((typed) => parseNumber(...typed)).map((value) => isNaN(value) ? null : value);""",
        [list(case[:2]) for case in cases],
    )
    assert read == [case[2] for case in cases]


def test_what_is_written_reads_back(page):
    worst = run_script(
        page,
        RANDOM
        + """const { editableNumber, formatNumber, parseNumber } = await load("core/numbers.js");
        let worst = 0;
        for (let i = 0; i < 3000; i++) {
          const [value, marks] = [(random() - 0.5) * 10 ** Math.round(30 * random() - 15), argument[i % 2]];
          for (const write of [editableNumber, formatNumber]) {
            worst = Math.max(worst, Math.abs(parseNumber(write(value, marks), marks) / value - 1));
          }
        }
        return worst;""",
        [ENGLISH, FRENCH],
    )
    assert worst <= 5e-4


def test_the_link_decoder_gives_a_snapshot_or_its_own_error(page):
    outcomes = run_script(
        page,
        RANDOM
        + """const { decodeLink, encodeLink, LinkError, pack } = await load("core/link.js");
        const { OPENINGS } = await load("core/openings.js");
        const pick = (list) => list[Math.floor(random() * list.length)];
        const junk = [null, "", "<b>", -1, 1e308, [], {}, [[]], true, JSON.parse('{"__proto__": {"polluted": 1}}')];
        const spoil = (value) => {
          if (typeof value !== "object" || random() < 0.2) return pick(junk);
          const name = pick(Object.keys(value));
          return Object.assign(structuredClone(value), { [name]: spoil(value[name]) });
        };
        const outcomes = new Set();
        for (let i = 0; i < 300; i++) {
          const [tab, space] = pick(Object.entries(OPENINGS));
          const { fragment } = await encodeLink({ tab, space });
          if (JSON.stringify(await decodeLink(fragment)) !== JSON.stringify({ tab, space })) outcomes.add("changed");
          const at = Math.floor(random() * fragment.length);
          const mistyped = fragment.slice(0, at) + pick([..."Az9-%&= "]) + fragment.slice(at + 1);
          for (const text of [mistyped, `v=1&s=${await pack(spoil({ tab, space }))}`]) {
            const named = (error) => error instanceof LinkError ? "refused" : String(error);
            outcomes.add(await decodeLink(text).then(() => "opened", named));
          }
        }
        return [...outcomes, ...({}.polluted ? ["polluted"] : [])];""",
    )
    assert sorted(outcomes) == ["opened", "refused"]


def test_a_line_is_cut_to_the_frame_however_far_it_goes(page):
    pieces = run_script(
        page,
        """const { clipLine } = await load("chart/clip.js");
        const box = { left: 0, right: 100, top: 0, bottom: 100 };
        return clipLine([[50, 50], [1e140, 1e140], [-1e149, 1e149], [50, 20], null, [-50, 10], [150, 10]], box);""",
    )
    ends = [[value for point in piece for value in point] for piece in pieces]
    assert ends == [pytest.approx(piece) for piece in ([50, 50, 100, 100], [0, 70, 50, 20], [0, 10, 100, 10])]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_has_every_entry_with_the_same_placeholders(lang):
    def placeholders(code):
        files = (ROOT / "data" / "locales" / code / "page").glob("*.json")
        entries = {(file.stem, key): text for file in files for key, text in json.loads(file.read_bytes()).items()}
        return {key: set(re.findall(r"\{(\w+)\}", str(text))) for key, text in entries.items()}

    assert placeholders(lang) == placeholders("en")


def test_every_key_that_the_code_names_is_in_the_catalogue():
    entries = catalogue("en", "page")
    code = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "static" / "js").rglob("*.js"))
    named = set(re.findall(r'\b(?:t\(|(?:t|label|title|key|empty): )"(\w+\.\w+)"', code))
    assert len(named) > 100
    assert named <= set(entries)
