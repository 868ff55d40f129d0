// Decks kept in this browser. IndexedDB holds tables that localStorage could not; each call rejects where it is denied.

const STORE = "decks";
let database;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function transact(mode, act) {
  database ??= settled(Object.assign(indexedDB.open("descent-explorer.decks", 1), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore(STORE, { keyPath: "id" }),
  }));
  const transaction = (await database).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  await settled(transaction);
  return request.result;
}

/** @returns {Promise<{id: string, used: number, document: object}[]>} */
export const allRecords = () => transact("readonly", (store) => store.getAll());
export const putRecord = (record) => transact("readwrite", (store) => store.put(record));
export const deleteRecord = (id) => transact("readwrite", (store) => store.delete(id));
