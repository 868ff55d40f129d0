// "Check my run": the box for what a student's program printed, and the answer beside it.

import { h, loadStyle, setAttribute } from "../../core/dom.js";
import { memo } from "../../core/frame.js";
import { html, render } from "../../core/html.js";
import { language, t } from "../../core/i18n.js";
import { setSlot } from "../../core/store.js";
import { typedInto } from "../../ui/typing.js";
import { channel, checkOf } from "./checked.js";
import { logIn, setLog } from "./log.js";
import { report } from "./report.js";

await loadStyle("css/check.css");

function remark(hasLog) {
  const refusal = hasLog && channel.error && (channel.error.problems[0]?.message ?? t("app.failed"));
  if (refusal) return html`<p id="check-verdict" data-status="refused">${refusal}</p>`;
  return html`<p id="check-verdict">${t(hasLog ? "app.slow" : "check.hint")}</p>`;
}

export function mount(panel) {
  const box = h("textarea", { id: "check-log", spellcheck: "false", autocapitalize: "off", wrap: "off" });
  const openScript = h("button", { id: "open-script", t: "code.open", onclick: () => setSlot("script", true) });
  const result = h("div", {
    class: "result",
    tabindex: 0,
    role: "group",
    label: "check.result",
    "aria-live": "polite",
  });
  const showText = typedInto(box, setLog, () => true);
  box.onpaste = () =>
    setTimeout(() => {
      box.scrollTo(0, 0);
      box.dispatchEvent(new Event("change"));
    });
  const log = h("div", { class: "log" }, h("label", { for: box.id, t: "check.log" }), openScript, box);
  panel.append(h("div", { class: "checking" }, log, result));

  const draw = memo((check, experiment, hasLog, _error, _language) =>
    render(check ? report(check, experiment) : remark(hasLog), result)
  );

  /** @param {View} view */
  return (view) => {
    const text = logIn(view.state);
    showText(text);
    setAttribute(box, "placeholder", t("check.placeholder"));
    draw(checkOf(view), view.experiment, text !== "", channel.error, language());
    setAttribute(result, "aria-busy", channel.pending);
  };
}
