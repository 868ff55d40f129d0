// Starts the page on a static site, where the API is Python in a worker.

import { setTransport } from "./api/transport.js";
import { compute, isReady, startEngine, whenReady } from "./site/engine.js";
import { isKept, keepForOffline } from "./site/offline.js";
import { preparedAnswer } from "./site/prepared.js";

/** The first picture has the network to itself: the engine's download begins when nothing has been asked for this long. */
const LULL_MS = 200;
let [fetching, lull] = [0, 0];

/** @type {Transport} */
async function beforeTheEngine(request) {
  fetching++;
  clearTimeout(lull);
  const json = await preparedAnswer(request);
  if (--fetching === 0) lull = setTimeout(startEngine, LULL_MS);
  return json ? { status: 200, json } : compute(request);
}

setTransport((request) => isReady() ? compute(request) : beforeTheEngine(request));
if (isKept()) startEngine();
whenReady.then(keepForOffline);
await import("./main.js");
