// The run as a NumPy script and as a curl command.

import { request } from "../../api/client.js";
import { config } from "../../core/config.js";
import { h, setText, show } from "../../core/dom.js";
import { language, t } from "../../core/i18n.js";
import { homeUrl } from "../../core/snapshots.js";
import { getSpace } from "../../core/store.js";
import { copyBox, download, downloadJson } from "../../ui/dialog.js";

/** For a POSIX shell. With `file`, the body is read from it. */
function curlOf(url, body, file) {
  // Escaped in the JSON, a quote cannot end the shell's string, and the terminal's encoding does not matter.
  const escaped = (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const data = file ? `@${file}` : JSON.stringify(body).replace(/'|[^ -~]/g, escaped);
  return `curl '${url.replaceAll("'", "%27")}' \\\n  -H 'content-type: application/json' \\\n  --data-binary '${data}'`;
}

export function mount(panel, { say }) {
  let scripts;
  const saver = (id, title, nameOf, save) => {
    const onclick = () => {
      save(nameOf());
      say(t("share.saved", { name: nameOf() }));
    };
    return h("button", { id, t: title, onclick });
  };
  const saveScript = saver("share-script", "share.save", () => "descent.py", (name) => download(name, scripts.numpy));
  const saveRequest = saver(
    "share-request",
    "share.save",
    () => scripts.request_file,
    (name) => downloadJson(name, getSpace().experiment),
  );
  const numpy = copyBox("share-numpy", "share.numpy", say, { rows: 11, extras: [saveScript] });
  const saveTorch = saver(
    "share-torch-script",
    "share.save",
    () => "descent_torch.py",
    (name) => download(name, scripts.torch),
  );
  const torch = copyBox("share-torch", "network.torch", say, { rows: 7, extras: [saveTorch] });
  const curl = copyBox("share-curl", "share.curl", say, { rows: 3 });
  const reason = h("p", { class: "caution" });
  const beside = h("div", { class: "line" }, reason, saveRequest);
  show(curl.element, !config.site); // a static site has no API to call
  panel.append(numpy.element, torch.element, curl.element, beside);

  return async (signal) => {
    const { experiment } = getSpace();
    for (const box of [numpy, curl]) box.fill(null);
    show(beside, false);
    show(torch.element, false);
    saveScript.disabled = true;
    scripts = await request("script", experiment, signal);
    const file = scripts.request_file;
    saveScript.disabled = false;
    numpy.fill(scripts.numpy);
    torch.fill(scripts.torch);
    show(torch.element, scripts.torch);
    curl.fill(curlOf(`${homeUrl()}api/v1/descent?lang=${language()}`, experiment, file));
    show(beside, file);
    if (file) setText(reason, t("share.needs_request", { name: file }));
  };
}
