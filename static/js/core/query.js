// The part of the address after "?": the language, the mode and the lesson to open.

import { whenHistoryAllows } from "./safari.js";

/** The last value asked for each name, so that a late write never undoes a newer one. */
const wanted = new Map();

/** Sets a parameter, or with null removes it, in the current history entry. Resolves when that is done. */
export const setQuery = (name, value) =>
  new Promise((resolve) => {
    wanted.set(name, value);
    whenHistoryAllows(() => {
      const url = new URL(location.href);
      wanted.get(name) === null ? url.searchParams.delete(name) : url.searchParams.set(name, wanted.get(name));
      history.replaceState(history.state, "", url);
      resolve(undefined);
    });
  });
