// How a request reaches the API: over HTTP, unless something else has been put in its place.

/** @type {Transport} */
async function overHttp({ method, path, language, body, signal }) {
  const url = new URL(path, location.href);
  url.searchParams.set("lang", language);
  const headers = typeof body === "string" ? { "content-type": "application/json" } : {};
  const response = await fetch(url, { method, body, headers, signal });
  const json = response.headers.get("content-type")?.includes("json") ? await response.json() : null;
  return { status: response.status, json, retryAfter: Number(response.headers.get("retry-after")) };
}

export let transport = overHttp;

/** @param {Transport} replacement */
export const setTransport = (replacement) => transport = replacement;
