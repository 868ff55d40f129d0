"""Numbers and links, which are pure."""

from random import Random

import pytest

from descent_explorer.text.messages import number

from ..explorer import run_script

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
        + """const { formatNumber, parseNumber } = await load("core/numbers.js");
        let worst = 0;
        for (let i = 0; i < 3000; i++) {
          const [value, marks] = [(random() - 0.5) * 10 ** Math.round(30 * random() - 15), argument[i % 2]];
          for (const typed of [true, false]) {
            worst = Math.max(worst, Math.abs(parseNumber(formatNumber(value, marks, { typed }), marks) / value - 1));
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


@pytest.mark.parametrize(("lang", "marks"), [("en", ENGLISH), ("fr", FRENCH)])
def test_the_page_writes_a_figure_as_the_server_does(page, lang, marks):
    """A verdict's sentence and the readout beside it must not differ in the last digit."""
    random = Random(1)
    values = [
        1234.5,
        0.125,
        999.96,
        9.9996,
        *(random.uniform(-1, 1) * 10 ** random.randint(-12, 12) for _ in range(999)),
    ]
    script = """const { formatNumber } = await load("core/numbers.js");
    return argument.values.map((value) => formatNumber(value, argument.marks));"""
    assert run_script(page, script, {"values": values, "marks": marks}) == [number(value, lang) for value in values]
