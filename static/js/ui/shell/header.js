// Problem tabs, actions, language and theme.

import { config } from "../../core/config.js";
import { byId, h, icon, setAttribute, setText } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { chooseLanguage, language, t } from "../../core/i18n.js";
import { notify } from "../../core/notices.js";
import { ACTIONS, TABS } from "../../core/plugins.js";
import { update } from "../../core/store.js";

const THEME_KEY = "descent-explorer.theme";
const root = document.documentElement;
const unreachable = () => notify("module", { key: "app.part_missing", tone: "warning", seconds: 8 });

function nextLanguage() {
  const codes = Object.keys(config.languages);
  return codes[(codes.indexOf(language()) + 1) % codes.length];
}

/** A page in another site's frame may be denied storage; the theme is then not remembered. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function switchTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
}

/** @returns {Render} */
export function mountHeader() {
  setAttribute(root, "data-theme", withStorage((storage) => storage.getItem(THEME_KEY)));
  const tabs = Object.entries(TABS).map(([tab, { title }]) =>
    h("button", { t: title, "data-tab": tab, onclick: () => update({ tab }) })
  );
  byId("tabs").append(...tabs);
  byId("actions").append(
    ...Object.entries(ACTIONS).map(([name, action]) => {
      const onclick = () => action.load().then((module) => module.open(), unreachable);
      const properties = { class: "plain", "data-action": name, label: action.title, onclick };
      return h("button", properties, icon(action.icon), h("span", { t: action.title }));
    }),
  );
  const switcher = byId("language");
  switcher.onclick = () => chooseLanguage(nextLanguage()).then(redraw, unreachable);
  byId("theme").onclick = switchTheme;

  return ({ state }) => {
    for (const button of tabs) setAttribute(button, "aria-current", button.dataset.tab === state.tab ? "page" : null);
    const next = nextLanguage();
    setText(switcher, next.toUpperCase());
    setAttribute(switcher, "lang", next);
    setAttribute(switcher, "aria-label", `${next.toUpperCase()}, ${config.languages[next]}`);
    setAttribute(switcher, "title", config.languages[next]);
    setText(document.querySelector("title"), `${t(TABS[state.tab].title)} · Descent Explorer`);
  };
}
