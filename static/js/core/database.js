// IndexedDB, which holds tables that localStorage could not, as promises. They reject where storage is denied.

export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** For a database of one store: the function that runs `use(store)` in a transaction, and waits until it is written. */
export const storeIn = (name, store) => async (use) => {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore(store);
  const database = await result(opening);
  const transaction = database.transaction(store, "readwrite");
  database.close(); // once the transaction is over
  const [value] = await Promise.all([use(transaction.objectStore(store)), result(transaction)]);
  return value;
};
