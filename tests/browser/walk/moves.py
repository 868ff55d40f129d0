"""What a hurried user does. No move waits for the page to answer, so that moves and answers race."""

from collections import defaultdict

from ..explorer import run_script
from .checks import screen_of

# Good, then bad or refused.
TEXTS = {
    "learning-rate-box": ["0.1", "0,05", "1.0006", "1e-4", "0.5", "0", "-1", "fast", "1,2,3"],
    "condition-box": ["3", "250", "0.5", "ten"],
    "steps-box": ["3", "40", "1500", "0", "-4", "2.5", "many"],
    "expression": ["x^2 + 3y^2", "x^4 - 3x^2 + x", "(x - 1)^2", "x^2 + $y", "sin(x", "x^2 +"],
    "option-optimizer-momentum-box": ["0.5", "0.8", "1", "half"],
    "option-problem-degree": ["2", "3", "99", "1.5"],
    "option-stop-gradient_norm": ["0.01", "-3"],
    "option-batch-size": ["2", "0"],
    "predict-0": ["50", "3", "far"],
    "point-y": ["0", "4", "7.5", "up"],
}
RATE, STEPS = "learning-rate-box", "steps-box"
TABS = "[data-tab=valley], [data-tab=rent], [data-tab=cars], [data-tab=formula], [data-tab=mydata]"
# A button, and the boxes that pressing it may rightly overwrite.
BUTTONS = {
    TABS: [],
    "#side-tabs button:not(#side-tab-check, #side-tab-code)": [],
    "#step-back, #step-forward, #scrub, #side-steps tbody tr, #earlier-steps": [],
    "#play": [],
    "#open-options, #language, [data-tool=pin], #unpin-all": [],
    "[data-scaling], #best-step, #learning-rate": [RATE],
    "#until-arrival, #steps": [STEPS],
    ".grips span, #delete-point": ["point-y", RATE],
    "#findings .fix": list(TEXTS),
}
OVERWRITTEN_BY_TYPING = {"expression": [RATE, STEPS], "option-problem-degree": [RATE], "point-y": [RATE]}
FILES = {
    "line.csv": ("a,b\n1,3\n2,5.5\n4,9\n7,14\n", {"a": [1, 2, 4, 7], "b": [3, 5.5, 9, 14]}),
    "flats.csv": ("area;rent\n30;900\n45;1250\n70;1800\n", {"area": [30, 45, 70], "rent": [900, 1250, 1800]}),
    "notes.txt": ("words only\nand more words\n", None),
}

# `trouble` makes every answer late, and spoils the next one.
NETWORK = """const plainFetch = fetch;
window.trouble = { ms: 0, next: null };
window.fetch = async (url, options) => {
  if (!String(url).includes("/api/")) return plainFetch(url, options);
  const { ms, next } = trouble;
  trouble.next = null;
  await new Promise((resolve) => setTimeout(resolve, ms));
  if (next === "offline") throw new TypeError("Failed to fetch");
  return next === "failure" ? new Response("", { status: 500 }) : plainFetch(url, options);
};"""
# Painting takes most of a test browser's time, and nothing here looks at pixels.
UNPAINTED = "addEventListener('DOMContentLoaded', () => document.documentElement.style.opacity = 0);"
# The layout may shift between aiming and pressing. A press that would land elsewhere does nothing.
AIM = """for (const type of ["pointerdown", "mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (!window.aim || !event.isTrusted) return;
    if (type === "pointerdown") aim.isMissed = !aim.element.contains(event.target);
    if (!aim.isMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}"""
# The middle of one of the elements that can be pressed, after a frame, as a hand would take.
SPOT = """async ([selector, share]) => {
  await new Promise(requestAnimationFrame);
  const found = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const element = found[Math.floor(share * found.length)];
  if (!element) return null;
  element.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const spot = [x + width / 2, y + height / 2];
  const tab = document.querySelector("[aria-current=page]").dataset.tab;
  window.aim = { element, isMissed: false };
  return { spot, tab, id: element.id };
}"""
DROP = """const files = new DataTransfer();
files.items.add(new File([argument.text], argument.name));
document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: files, bubbles: true, cancelable: true }));"""

WRITTEN = """const [{ encodeLink }, { snapshot }] = await Promise.all(["core/link.js", "core/store.js"].map(load));
for (let tries = 0; tries < 100 && location.hash !== `#${(await encodeLink(snapshot())).fragment}`; tries++) {
  await new Promise(requestAnimationFrame);
}"""


class Walker:
    def __init__(self, page, random):
        self.page, self.random, self.log = page, random, []
        self.typed = defaultdict(dict)
        """By tab and box, the text that must not be lost."""
        self.ever_typed = set()
        """(tab, box, text), so that text which has strayed to another tab is noticed."""
        self.uploaded = None
        """The table that the last move must have put in use."""
        self.has_jumped = False
        """Back or a reload can bring an edit that was left before its refusal came."""
        for script in (NETWORK, UNPAINTED, AIM):
            page.context.add_init_script(script)
        page.reload()
        self._wait_for_page()

    def _wait_for_page(self):
        self.page.wait_for_selector("[aria-current=page]")

    def move(self):
        """One to three actions in a row, on a network that may be slow or may fail."""
        trouble = {
            "ms": self.random.choice([0, 0, 0, 450]),
            "next": self.random.choice([None] * 8 + ["failure", "offline"]),
        }
        self.page.evaluate("(wanted) => Object.assign(trouble, wanted)", trouble)
        self.log.append(f"--- {trouble}")
        actions = {
            self.type: 9,
            self.press: 12,
            self.choose_method: 2,
            self.upload: 1,
            self.back: 1.5,
            self.reload: 0.7,
        }
        for action in self.random.choices(list(actions), list(actions.values()), k=self.random.choice([1, 2, 3])):
            self.uploaded = None
            action()
        self.page.evaluate("trouble.ms = 0")

    def calm_down(self):
        """Stop a playback, and take up the offer to try again."""
        for selector in ("#play:has([href='#icon-pause'])", "[data-notice=delay][data-tone=warning] button.small"):
            self.page.evaluate("(selector) => document.querySelector(selector)?.click()", selector)

    def _click(self, selector):
        found = self.page.evaluate(SPOT, [selector, self.random.random()])
        if not found:
            return None
        self.page.mouse.click(*found["spot"])
        if self.page.evaluate("() => { const { isMissed } = aim; aim = null; return isMissed; }"):
            return None
        self.log.append(f"click {found['id'] or selector} on {found['tab']}")
        return found

    def _forget(self, tab, boxes):
        for box in boxes:
            self.typed[tab].pop(box, None)

    def type(self):
        share, ending = self.random.random(), self.random.choice(["Enter", "Enter", "Tab", None])
        found = self._click(", ".join(f"#{box}" for box in TEXTS))
        if not found:
            return
        box, tab = found["id"], found["tab"]
        text = TEXTS[box][int(share * len(TEXTS[box]))]
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)
        if ending:
            self.page.keyboard.press(ending)
        self._forget(tab, OVERWRITTEN_BY_TYPING.get(box, []))
        self.typed[tab][box] = text
        self.ever_typed.add((tab, box, text))
        self.log.append(f"type {text!r} then {ending}")
        if self.random.random() < 0.3:
            self._click(TABS)

    def press(self):
        selector = self.random.choice(list(BUTTONS))
        if found := self._click(selector):
            self._forget(found["tab"], BUTTONS[selector])

    def choose_method(self):
        method = self.random.choice(["gd", "momentum", "adam", "nesterov", "newton"])
        if not self.page.is_visible("#options"):
            self._click("#open-options")
        self.page.wait_for_selector("#option-optimizer-method", state="attached")
        if (
            self.page.is_visible("#option-optimizer-method")
            and self.page.locator("#option-optimizer-method option").count()
        ):
            self.page.focus("#option-optimizer-method")
            self.page.select_option("#option-optimizer-method", method)
            self._forget(screen_of(self.page)["tab"], [RATE, "option-batch-size"])
            self.log.append(f"choose {method}")

    def upload(self):
        """Drop a file, and press Run without waiting for it."""
        name = self.random.choice(list(FILES))
        text, table = FILES[name]
        self.log.append(f"drop {name}")
        run_script(self.page, DROP, {"name": name, "text": text})
        self.page.wait_for_selector(f"#table-title:has-text('{name}')")
        self._click("#diagnose")
        self.page.wait_for_selector(
            "#explorer:not([data-staged]), #question, .sheet[aria-busy=false] #diagnose:enabled"
        )
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
        if self.page.is_visible("#close-table"):
            self.page.click("#close-table")
        else:
            assert table, "a refused file was run"
            self.uploaded = table
        self.typed["mydata"].clear()

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.page.evaluate("navigation.back().finished.then(() => {}, () => {})")
            self.typed.clear()
            self.has_jumped = True
            self.log.append("Back")

    def reload(self):
        # No hand is quicker than the address, which is written a few milliseconds after a change.
        self.calm_down()
        run_script(self.page, WRITTEN)
        self.page.reload()
        self._wait_for_page()
        self.typed["mydata"].pop("point-y", None)  # the first point is selected again
        self.has_jumped = True
        self.log.append("reload")
