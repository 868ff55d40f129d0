// Keeps the whole site in the browser, for static/service-worker.js to answer from. Browsers allow it over HTTPS only.

import { config } from "../core/config.js";
import { notify } from "../core/notices.js";

/** After a forced reload no service worker takes the page over, and nothing says so. */
const PATIENCE_MS = 1500;
const home = new URL(".", location.href).href;
const inFull = (path) => new URL(path, home).href;

/** Even naming it throws where storage is blocked. */
function container() {
  try {
    return navigator.serviceWorker;
  } catch {
    return undefined;
  }
}

/** Whether this browser has been here before. */
export const isKept = () => container()?.controller?.scriptURL === inFull("service-worker.js");

/** Waits until what is downloaded will be kept, or it is clear that it will not. */
export async function whenServed() {
  if (!container() || isKept()) return;
  await new Promise((resolve) => {
    container().addEventListener("controllerchange", resolve);
    container().register(inFull("service-worker.js")).catch(resolve);
    setTimeout(resolve, PATIENCE_MS);
  });
}

/** The page goes in last, so that the page which is kept has all its files. Only then do those of an older one go. */
async function keep() {
  const cache = await caches.open(home);
  const { assets, others } = await (await fetch(`${config.assets}offline.json`)).json();
  const wanted = [...assets.map((path) => config.assets + path), ...others].map(inFull);
  const holdsThisPage = async (page) => page?.ok && (await page.clone().text()).includes(config.assets);
  const [kept, wasWhole] = [(await cache.keys()).map(({ url }) => url), await holdsThisPage(await cache.match(home))];
  if (wasWhole) return false;

  // One at a time, which leaves the network to what the reader asks for.
  const mayHaveChanged = (url) => !url.startsWith(inFull(config.assets)) && !url.endsWith(".bin");
  for (const url of wanted) if (!kept.includes(url) || mayHaveChanged(url)) await cache.add(url);
  const page = await fetch(home, { cache: "no-cache" });
  if (!await holdsThisPage(page)) throw new Error("The site has just been replaced");
  await cache.put(home, page);
  const isOld = (url) => url !== home && !wanted.includes(url) && !url.startsWith(inFull(config.assets));
  await Promise.all(kept.filter(isOld).map((url) => cache.delete(url)));
  return true;
}

/** A frame has no use for it: the page around it needs the network. Whatever fails is tried again at the next visit. */
export async function keepForOffline() {
  if (window !== window.top || !container()) return;
  try {
    if (await keep() && !config.mode) notify("offline", { key: "site.kept", seconds: 4 });
    document.documentElement.dataset.offline = "ready";
  } catch { /* no network, or no room */ }
}
