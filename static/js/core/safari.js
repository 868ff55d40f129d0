// What Safari needs and other browsers do not.

export const IS_WEBKIT = navigator.vendor === "Apple Computer, Inc.";
const HISTORY_RETRY_MS = 500; // short enough to go unnoticed
let loading = Promise.resolve();

/**
 * For every lazy `import()`. While a module waits at a top-level `await`, WebKit lets a second import use it as if it
 * had finished (WebKit bug 242740). So there, each import begins when the one before it has ended.
 * @template Module
 * @param {() => Promise<Module>} load
 * @returns {() => Promise<Module>}
 */
export const inTurn = (load) => () => {
  if (!IS_WEBKIT) return load();
  const loaded = loading.then(load);
  loading = loaded.then(() => {}, () => {});
  return loaded;
};

/** For every write to the history. Safari refuses more than 100 in 10 s, so `write` is run again until it succeeds. */
export function whenHistoryAllows(write) {
  try {
    write();
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
    setTimeout(() => whenHistoryAllows(write), HISTORY_RETRY_MS);
  }
}
