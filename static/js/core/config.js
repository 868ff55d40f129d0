/** What the server told the page. @type {Config} */
export const config = JSON.parse(document.getElementById("config").textContent);
