"""A link, a deck or a file either opens or is refused by name. FUZZ_INPUTS sets how many are tried."""

import base64
import json
import os
import zlib
from pathlib import Path

import pytest

from ..explorer import click, fragment, run_script, settle
from ..features.share.test_share import STORED

INPUTS = int(os.environ.get("FUZZ_INPUTS", "1000"))
DECODE = "return (await load('core/link.js')).decodeLink(argument).then(() => 'opened', (error) => error.reason);"
ANSWERED = "#explorer:not([data-status=waiting])"


def test_damaged_input_opens_or_is_refused(open_page):
    page = settle(open_page())
    documents = [json.loads(file.read_bytes()) for file in sorted(STORED.glob("v*.json"))]
    fuzzer = Path(__file__).with_name("fuzz.js").read_text(encoding="utf-8")
    result = run_script(page, fuzzer, {"count": INPUTS, "documents": documents})
    print(result["outcomes"])
    assert result["outcomes"].keys() == {"opened", "refused"}
    assert not result["polluted"]

    # What the decoder lets through is then drawn, with no uncaught error.
    for snapshot in result["opened"][: 10 + INPUTS // 100]:
        run_script(page, "(await load('core/snapshots.js')).openSnapshot(JSON.parse(argument));", snapshot)
        page.evaluate("new Promise(requestAnimationFrame)")
        page.wait_for_selector(ANSWERED, state="attached")


@pytest.mark.parametrize(
    "content",
    [
        b'{"tab": "valley", "space": {}' + b" " * 11_000_000 + b"}",
        b"[" * 11_000_000,
        b'{"tab": "valley", "space": {}, "slots": {"a": ' + b"[" * 200_000 + b"]" * 200_000 + b"}}",
        b" " * 50_000_000,
    ],
    ids=["padded", "nested", "deep slot", "too long"],
)
def test_a_decompression_bomb_is_refused(open_page, content):
    packed = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    assert run_script(open_page(), DECODE, f"v=1&s={packed}") == "broken"


@pytest.mark.parametrize("deck", [1, {"format": "descent-explorer/deck", "version": 1, "scenes": {"length": 1e9}}])
def test_a_crafted_deck_leaves_a_working_page(open_page, deck):
    slots = {"deck": deck, "scene": {"deck": ["__proto__"], "index": "length"}}
    page = open_page("?mode=present" + fragment({"tab": "valley", "space": {}, "slots": slots}))
    assert "damaged" in page.inner_text("[data-notice=deck]")
    click(settle(page), "#present-verdict")
    assert page.get_attribute("#verdict", "data-outcome") == "concealed"
