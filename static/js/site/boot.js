// Runs inline, before anything is drawn, and does what the server would have: chooses the language and the mode.
{
  const [root, element] = [document.documentElement, document.getElementById("config")];
  const [config, query] = [JSON.parse(element.textContent), new URLSearchParams(location.search)];
  const wanted = [query.get("lang") ?? "", ...navigator.languages].map((tag) => tag.slice(0, 2).toLowerCase());
  root.lang = config.lang = wanted.find((code) => Object.hasOwn(config.languages, code)) ?? config.lang;
  if (config.site.modes.includes(query.get("mode"))) root.dataset.mode = config.mode = query.get("mode");
  element.textContent = JSON.stringify(config);

  const link = (fields) => document.head.append(Object.assign(document.createElement("link"), fields));
  link({ rel: "preload", as: "fetch", crossOrigin: "anonymous", href: config.catalogues[config.lang] });
  // Or a lesson's modules would be found one level at a time, while the engine's download takes the network.
  if (query.has("lesson")) {
    for (const module of config.site.lesson_modules) link({ rel: "modulepreload", href: config.assets + module });
    link({ rel: "preload", as: "script", href: `${config.assets}vendor/katex/katex.min.js` });
  }

  // From a file, a browser loads neither modules nor workers.
  if (location.protocol === "file:") {
    addEventListener("DOMContentLoaded", () => {
      document.body.replaceChildren(document.querySelector(`.needs-serving[lang=${config.lang}]`));
      document.body.firstElementChild.removeAttribute("hidden");
    });
  }
}
