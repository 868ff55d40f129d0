/** What the server told the page: lang, languages, mode, join_url, assets, catalogues, plotly_full, limits. */
export const config = JSON.parse(document.getElementById("config").textContent);
