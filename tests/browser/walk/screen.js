// Run in the page by checks.py, with `load` at hand: all that the screen says, at one instant.
const { charts } = await load("chart/chart.js");
const all = (selector) =>
  [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
const text = (selector) => all(selector)[0]?.textContent.trim() ?? null;
const cells = (selector) => all(selector).map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
const byId = (selector, read) => Object.fromEntries(all(selector).map((element) => [element.id, read(element)]));
const marksOf = ({ figure }) =>
  figure.marks.flat(Infinity).filter((mark) => mark?.points).map(({ type, color, points }) => ({
    type,
    color,
    points,
  }));
return JSON.stringify({
  address: location.hash,
  lang: document.documentElement.lang,
  status: document.getElementById("explorer").dataset.status,
  isDimmed: document.getElementById("explorer").hasAttribute("data-outdated") || all(".stale").length > 0,
  tab: document.querySelector("[aria-current=page]").dataset.tab,
  boxes: byId("#explorer input[type=text]", (box) => ({
    text: box.value,
    isFlagged: box.ariaInvalid === "true" && all(`#${box.getAttribute("aria-describedby")}`).length > 0,
    hasFocus: box === document.activeElement,
  })),
  menus: byId("#options select", (menu) => menu.value),
  scaling: all("[data-scaling][aria-pressed=true]")[0]?.dataset.scaling,
  untilArrival: document.getElementById("until-arrival").checked,
  verdict: [text("#verdict-title"), text("#verdict-message")],
  findings: all("#findings li p").map((finding) => finding.textContent),
  readouts: byId("#readouts dd", (readout) => readout.textContent),
  condition: text(".condition strong"),
  counter: text("#step-shown"),
  side: all("[role=tabpanel]")[0]?.id.replace("side-", ""),
  rows: cells("[role=tabpanel] tbody tr"),
  currentRow: cells("[role=tabpanel] tr[aria-current]")[0],
  workedStep: all("#formula-current")[0]?.querySelector("annotation").textContent,
  predictions: [text("#prediction"), text("#exact-prediction")],
  point: all("#point")[0]?.ariaLabel,
  charts: Object.fromEntries(
    [...charts].filter(([, chart]) => chart.figure && chart.visible).map(([name, chart]) => [name, marksOf(chart)]),
  ),
});
