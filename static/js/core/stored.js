// Versioned JSON in the browser's storage, which may be blocked, full, or hold something else.

const VERSION = 1;

/** @param {"localStorage" | "sessionStorage"} area Even naming it throws when storage is blocked. */
export function stored(area, name) {
  const key = `descent-explorer.${name}`;
  let unsaved = null;

  function record() {
    try {
      return JSON.parse(globalThis[area].getItem(key));
    } catch {
      return null;
    }
  }

  return {
    read: () => unsaved ?? (record()?.version === VERSION ? record().data : null),
    write(data) {
      unsaved = data;
      if (record()?.version > VERSION) return; // a later release's record is not ours to replace
      try {
        globalThis[area].setItem(key, JSON.stringify({ version: VERSION, data }));
        unsaved = null;
      } catch { /* it lasts as long as the page */ }
    },
  };
}
