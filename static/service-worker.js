// A static site's files, from the browser's own copy. js/site/offline.js fills that copy and clears it.

const worker = /** @type {any} */ (globalThis);
const home = worker.registration.scope;
/** These names hold a digest of the content. */
const NEVER_CHANGES = /^(assets\/[0-9a-f]{12}\/|pyodide\/.+\.bin$)/;
/** Anything else in this folder is the teacher's own, and is left to the browser. */
const MAY_CHANGE = /^(|pyodide\/index\.json|join\.svg|api\/v1\/gallery\/.+)$/;
/** On a network that is connected but does not answer, the copy is better than a blank page. */
const PATIENCE_MS = 1500;

async function copyFirst(event) {
  const cache = await caches.open(home);
  const copy = await cache.match(event.request.url, { ignoreVary: true });
  // Some hosts redirect sandbox.html to a name without its ending, and a frame refuses an answer that says so.
  if (copy) return copy.redirected ? new Response(copy.body, copy) : copy;
  const response = await fetch(event.request);
  // A redirection may lead to a page for signing in.
  const isTheFile = response.ok && !response.redirected;
  if (isTheFile) event.waitUntil(cache.put(event.request.url, response.clone()).catch(() => {}));
  return response;
}

async function networkFirst(request, path) {
  const fetching = fetch(request, { cache: "no-cache" });
  const copy = await caches.match(home + path, { cacheName: home, ignoreVary: true });
  if (!copy) return fetching;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fetching.then((response) => response.status >= 500 ? copy : response, () => copy), late]);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  if (method !== "GET" || !url.startsWith(home)) return;
  const path = url.slice(home.length).replace(/[?#].*/, "").replace(/^index\.html$/, "");
  if (NEVER_CHANGES.test(path)) event.respondWith(copyFirst(event));
  else if (MAY_CHANGE.test(path)) event.respondWith(networkFirst(event.request, path));
});
