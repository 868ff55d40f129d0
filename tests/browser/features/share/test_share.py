"""Links, files and exports, and what earlier releases stored."""

import csv
import json
import re
import struct
import subprocess
import sys
from html import unescape
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest

from descent_explorer import run

from ...explorer import click, fragment, line_of, link, run_script, settle, state
from ..present.test_present import LARGE_TABLE, presenting, press

STORED = Path(__file__).parents[3] / "stored"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())
NAMES = ["=1+1", "x,=2;@3\"'$(exit 7)`", "</text>\\input{a}%_&θ²"]
TABLE = dict(zip([*NAMES, "y"], [[1, 2, 4, 5.5], [0, 3, 1, 2], [2, 7, 1, 8], [3, 1, 4, 1.5]], strict=True))
AWKWARD = {"problem": {"kind": "regression", "table": TABLE}, "optimizer": {"learning_rate": 0.1}, "steps": 4}


def share(page, section="link"):
    if not page.is_visible("#share"):
        settle(page).click("[data-action=share]")
    page.click(f"[data-section={section}]")
    page.wait_for_selector("#share[data-ready]")
    return page


def save(page, button):
    with page.expect_download() as saved:
        page.click(button)
    return saved.value.path()


def open_file(page, path):
    share(page).set_input_files("#share-open-file", path)
    page.wait_for_selector("#share", state="hidden")
    return settle(page)


def test_a_link_reopens_everything_in_a_fresh_profile(open_page):
    experiment = AWKWARD | {"batch": {"size": 2, "seed": 7}}
    page = settle(open_page(link("mydata", experiment, pins=[{"optimizer": {"method": "adam"}}])))
    click(page, "#step-back")
    other = settle(open_page(share(page).input_value("#share-address")))
    assert state(other) == state(page)
    assert state(other)["space"]["step"] == 3
    assert line_of(other, "cost") == line_of(page, "cost")


@pytest.mark.parametrize("clipboard", ["", "delete Navigator.prototype.clipboard"])
def test_copying_works_on_plain_http_too(open_page, clipboard):
    page = share(open_page())
    page.evaluate(clipboard)
    page.click("#share-address-copy")
    page.wait_for_selector("#share .outcome:has-text('Copied')")
    address = page.input_value("#share-address")
    page.keyboard.press("Escape")
    page.fill("#learning-rate-box", "")
    page.keyboard.press("ControlOrMeta+V")
    assert page.input_value("#learning-rate-box") == address


def test_a_large_table_goes_by_file(open_page, tmp_path):
    experiment = {"problem": {"kind": "regression", "table": LARGE_TABLE}, "steps": 3}
    page = settle(open_page())
    run_script(page, "(await load('core/store.js')).openSpace('mydata', { experiment: argument });", experiment)
    assert share(page).is_visible("#share-too-large")
    assert not page.is_visible("#share-address")
    assert state(open_file(open_page(), save(page, "#share-save"))) == state(page)

    save(share(page, "code"), "#share-request").rename(tmp_path / "request.json")
    answer = subprocess.check_output(page.input_value("#share-curl") + " -s", shell=True, cwd=tmp_path)
    assert json.loads(answer)["final"] == run(experiment)["final"]


@pytest.mark.parametrize(
    ("content", "words"),
    [("x,y\n1,2", "is not an experiment"), ('{"format": "descent-explorer/deck", "version": 99}', "newer version")],
)
def test_a_wrong_file_is_named_and_changes_nothing(open_page, tmp_path, content, words):
    (tmp_path / "wrong.json").write_text(content)
    page = share(open_page())
    before = state(page)
    page.set_input_files("#share-open-file", tmp_path / "wrong.json")
    assert words in page.inner_text("#share .outcome:has-text('wrong.json')")
    assert state(page) == before


@pytest.mark.parametrize("size", [(800, 500), (600, 400)])
def test_the_frame_fits_and_leads_to_the_full_explorer(open_page, size):
    code = share(open_page(link("mydata", AWKWARD))).input_value("#share-frame")
    page = settle(open_page(unescape(re.search('src="(.*?)"', code)[1]), size))
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [*size]
    assert page.locator("[data-chart=plot]").bounding_box()["height"] > 0.45 * size[1]
    click(page, "#step-back")
    with page.context.expect_page() as opened:
        page.click("#open-in-full")
    assert opened.value.wait_for_selector("#tabs")
    assert state(settle(opened.value)) == state(page)


@pytest.mark.parametrize(("lang", "separator", "decimal"), [("en", ",", "."), ("fr", ";", ",")])
def test_the_csv_holds_every_digit_and_no_formula(open_page, lang, separator, decimal):
    page = share(open_page(f"?lang={lang}{link('mydata', AWKWARD)}"), "numbers")
    text = save(page, "#share-csv").read_text(encoding="utf-8")
    assert text[0] == "\ufeff"
    head, *rows = csv.reader(StringIO(text[1:]), delimiter=separator)
    assert head[2] == "θ1 (=1+1)"
    assert not re.search(r'(^|[,;])[\s"]*[-=+@]', text[1:].splitlines()[0])
    path = run(AWKWARD)["trajectory"]
    expected = zip(path["step"], path["theta"], path["cost"], path["gradient_norm"], strict=True)
    numbers = [[float(cell.replace(decimal, ".")) for cell in row] for row in rows]
    assert numbers == [[step, *theta, cost, slope] for step, theta, cost, slope in expected]
    escaped = r"(\textless{}/text\textgreater{}\textbackslash{}input\{a\}\%\_\&$\theta$$^{2}$)"
    assert escaped in page.input_value("#share-latex")


def test_a_long_run_says_that_it_is_thinned(open_page):
    page = share(open_page(link("valley", {"problem": {"kind": "quadratic"}, "steps": 10**6})), "numbers")
    rows = save(page, "#share-csv").read_text(encoding="utf-8").splitlines()
    assert f"Thinned to {len(rows) - 1:,} rows" in page.inner_text("#share .outcome")
    assert (len(rows) > 9000, rows[-1].split(",")[0]) == (True, "1000000")


def test_the_command_and_the_script_run(open_page):
    page, final = share(open_page(link("mydata", AWKWARD)), "code"), run(AWKWARD)["final"]
    assert json.loads(subprocess.check_output(page.input_value("#share-curl") + " -s", shell=True))["final"] == final
    output = subprocess.check_output([sys.executable, save(page, "#share-script")], text=True)
    assert json.loads(re.search("theta = (.*)", output)[1]) == pytest.approx(final["theta"])


# How many pixels of each frame of a picture have the path's colour.
PATH_PIXELS = """async ([bytes, type]) => {
  const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const counts = [];
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const context = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.displayWidth, image.displayHeight);
    counts.push(data.filter((red, i) => i % 4 === 0 && red > 190 && data[i + 2] < 60).length);
  }
  return counts;
}"""
SHORT = link("valley", {"problem": {"kind": "quadratic"}, "optimizer": {"learning_rate": 0.9}, "steps": 2})


def test_pictures_hold_the_path(open_page):
    page = share(open_page(SHORT), "pictures")
    assert page.locator("#share-chart option").count() == 3
    svg = ElementTree.parse(save(page, "#share-svg"))
    lines = [path.get("d") for path in svg.findall(".//{*}path[@stroke='rgb(224,80,11)']")]
    assert any(line.count("L") == 2 for line in lines)
    assert "start" in [text.text for text in svg.findall(".//{*}text")]
    png = save(page, "#share-png").read_bytes()
    assert struct.unpack(">I", png[16:20]) == (2000,)
    assert page.evaluate(PATH_PIXELS, [list(png), "image/png"])[0] > 3000

    counts = page.evaluate(PATH_PIXELS, [list(save(page, "#share-gif").read_bytes()), "image/gif"])
    assert len(counts) == 9
    assert counts == sorted(set(counts))


def test_a_recording_is_cancelled_and_the_step_put_back(open_page):
    page = share(open_page(link("valley", {"problem": {"kind": "quadratic"}, "steps": 500}, step=7)), "pictures")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.click("#share-gif")
    page.click("#share-cancel")
    page.wait_for_selector("#share-gif")
    assert (state(page)["space"]["step"], downloads) == (7, [])


def test_the_3d_view_is_saved_as_png(open_page):
    page = open_page(
        fragment({"tab": "valley", "space": {"experiment": {"problem": {"kind": "quadratic"}}, "surface": True}})
    )
    page.wait_for_selector("#surface canvas")
    png = save(share(page, "pictures"), "#share-png").read_bytes()
    assert page.is_disabled("#share-svg")
    assert page.evaluate(PATH_PIXELS, [list(png), "image/png"])[0] > 500


def results(page):
    return run_script(
        page,
        """const { state, space, step, run, pins } = (await load("api/view.js")).currentView();
        const costs = [run, ...pins.map((pin) => pin.run)].map(({ cost }) => cost.at(-1));
        return { tab: state.tab, side: space.side, step, hidden: state.concealed.verdict, costs };""",
    )


@pytest.mark.parametrize("name", sorted(file.name for file in STORED.glob("v*")))
def test_what_an_earlier_release_stored_still_opens(open_page, name):
    file = STORED / name
    page = settle(open_page(file.read_text().strip())) if file.suffix == ".link" else open_file(open_page(), file)
    for place, expected in enumerate(EXPECTED[name]):
        if "title" in expected:
            press(presenting(page), "d")
            click(page, f"#scene-list li:nth-child({place + 1}) [data-scene-tool=show]")
        title = {"title": page.inner_text("#scene-title > :last-child")} if "title" in expected else {}
        assert results(page) | title == expected | {"costs": pytest.approx(expected["costs"], rel=1e-8)}
