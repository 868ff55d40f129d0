"""Every kind of scene that a teacher may project, and what makes one unreadable."""

VALLEY = {"problem": {"kind": "quadratic", "condition": 10}, "optimizer": {"learning_rate": 0.9}, "steps": 20}
RENT = {"problem": {"kind": "regression", "dataset": "rent"}, "optimizer": {"learning_rate": 0.1}, "steps": 30}
RAW_RENT = {"problem": RENT["problem"] | {"scaling": "none"}, "optimizer": {"learning_rate": 1.79e-4}, "steps": 1000}
EXAM = {"problem": {"kind": "regression", "dataset": "exam", "model": "logistic"}, "steps": 50}
WIDE = {f"measure number {j}": [(i * j * j + i * i) % 23 for i in range(40)] for j in range(1, 13)}
LONG = "(1.5 - x + x y)^2 + (2.25 - x + x y^2)^2 + (2.625 - x + x y^3)^2 + 0.1 sin(3x) cos(3y) + exp(-x^2 - y^2)"
RIVALS = [{"optimizer": {"method": name}} for name in ("momentum", "nesterov", "adam", "rmsprop", "adagrad", "newton")]


def scene(tab, experiment, hidden=False, projector=None, **space):
    return {
        "tab": tab,
        "space": {"experiment": experiment, **space},
        "concealed": {"verdict": hidden, "path": hidden},
        "slots": {"projector": projector or {}},
    }


def method(name, **settings):
    return VALLEY | {"optimizer": {"method": name, "learning_rate": 0.3, **settings}}


def formula(expression, **fields):
    return {"problem": {"kind": "formula", "expression": expression}, "steps": 40, **fields}


SCENES = {
    "A zigzag": scene("valley", VALLEY),
    "Hidden": scene("valley", VALLEY, hidden=True, projector={"control": "problem"}),
    "A race of seven, under a title so long that it needs all the hundred characters that it may have": scene(
        "valley", VALLEY, pins=RIVALS, side="compare"
    ),
    "Their costs": scene("valley", VALLEY, pins=RIVALS, main=["cost"], projector={"control": "steps"}),
    "The standings": scene("valley", VALLEY, pins=RIVALS[:3], main=["compare"]),
    "Overflow": scene("valley", VALLEY | {"optimizer": {"learning_rate": 9}, "steps": 300}, main=["plot", "cost"]),
    "Speed and modes": scene("valley", VALLEY, main=["rate", "modes"], projector={"explains": True}),
    "Momentum": scene("valley", method("momentum", momentum=0.7), arrows=True, step=2, main=["plot", "stability"]),
    "Adam": scene("valley", method("adam"), arrows=True, step=6, side="formulas"),
    "The line and its bowl": scene("rent", RENT, main=["scatter", "plot"], projector={"control": "problem"}),
    "Raw steps": scene("rent", RAW_RENT, side="steps"),
    "Raw and standardised": scene("rent", RAW_RENT, twin=True, projector={"explains": True}),
    "Batches": scene("rent", RENT | {"batch": {"size": 2}}, main=["plot", "cost"], plain_cost=True),
    "Stopping": scene("rent", RENT | {"stop": {"gradient_norm": 10}}, main=["stopping", "table"]),
    "Classes": scene("mydata", EXAM),
    "Twelve columns": scene(
        "mydata", {"problem": {"kind": "regression", "table": WIDE}, "steps": 99}, main=["spectrum", "steps"]
    ),
    "Two wells": scene("formula", formula("x^4 - 4x^2 + x", start=[2.1]), step=1, arrows=True),
    "A long formula": scene("formula", formula(LONG, start=[1, 1]), side="formulas"),
    "Basins": scene("formula", formula("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", start=[0, 0]), basins=True),
}

# Each piece of text is measured where it is drawn, against the window, each box that clips it, and all other text.
UNREADABLE = """() => {
  const SLACK = 1.5;
  const faults = [];
  const pieces = [];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const chain = (element) => element ? [element, ...chain(element.parentElement)] : [];
  const walker = document.createTreeWalker(document.getElementById("workspace"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.replaceAll("\\u200b", "").trim();
    const parent = walker.currentNode.parentElement;
    if (!text || !isShown(parent) || parent.closest(".katex-mathml, .chart-plotly, .canvas, .pointer")) continue;
    const boxes = chain(parent).map((element) => [element, getComputedStyle(element)]);
    if (boxes.some(([, style]) => style.clipPath !== "none")) continue; // for screen readers only
    const range = document.createRange();
    range.selectNodeContents(walker.currentNode);
    const clips = boxes.filter(([, style]) => style.overflowX !== "visible" || style.contain === "strict")
      .map(([element]) => element.getBoundingClientRect());
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // Letters fill about the middle two thirds of their line.
      const ink = { left, right, top: top + height / 6, bottom: bottom - height / 6 };
      const spills = (box) => ink.left < box.left - SLACK || ink.right > box.right + SLACK ||
        ink.top < box.top - SLACK || ink.bottom > box.bottom + SLACK;
      if ([new DOMRect(0, 0, innerWidth, innerHeight), ...clips].some(spills)) faults.push(`clipped: ${text}`);
      const isSmallPrint = parent.closest("sub, small, tspan, .msupsub, .mfrac, .lesson-dots, #scene-place");
      if (!isSmallPrint && height < innerHeight / 64) faults.push(`tiny: ${text}`);
      pieces.push({ text, ink, whole: parent.closest(".katex, text, var") ?? parent });
    }
    if (parent.closest("svg") && text.endsWith("…")) faults.push(`cut: ${text}`);
  }
  pieces.forEach((a, i) => pieces.slice(i + 1).forEach((b) => {
    const across = Math.min(a.ink.right, b.ink.right) - Math.max(a.ink.left, b.ink.left);
    const down = Math.min(a.ink.bottom, b.ink.bottom) - Math.max(a.ink.top, b.ink.top);
    if (a.whole !== b.whole && across > SLACK && down > SLACK) faults.push(`overlap: ${a.text} | ${b.text}`);
  }));
  for (const box of document.querySelectorAll("html, #workspace input[type=text], .scroller, #lesson-body")) {
    const overflows = box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
    if (isShown(box) && overflows) faults.push(`scrolls: ${box.id || box.className || box.localName}`);
  }
  for (const panel of document.querySelectorAll(".panel")) {
    if (isShown(panel) && !pieces.some(({ whole }) => panel.contains(whole)) && !panel.querySelector("canvas")) {
      faults.push(`empty: ${panel.id}`);
    }
  }
  return faults;
}"""
