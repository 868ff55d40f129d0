// Loading the registry's modules.

import { redraw } from "../../core/frame.js";
import { dismiss, notify } from "../../core/notices.js";

const RETRY_MS = 3000; // so that a missing network is not asked at every frame
const modules = new Map();

/** An entry's module, or null while it loads; a redraw follows. */
export function moduleOf(entry) {
  if (modules.has(entry)) return modules.get(entry);
  const loading = entry.load();
  modules.set(entry, loading instanceof Promise ? null : loading);
  Promise.resolve(loading).then((module) => {
    modules.set(entry, module);
    dismiss("module");
  }, (error) => {
    console.error(error);
    notify("module", { key: "app.part_missing", tone: "warning" });
    return new Promise((resolve) => setTimeout(resolve, RETRY_MS)).then(() => modules.delete(entry));
  }).then(redraw);
  return modules.get(entry);
}

const renderers = new Map();

/** Mounts an entry's module, once, with `hosts`, and renders it. */
export function renderEntry(entry, view, ...hosts) {
  const module = moduleOf(entry);
  if (!module) return;
  if (!renderers.has(entry)) renderers.set(entry, module.mount(...hosts));
  renderers.get(entry)?.(view);
}

export const isMounted = (entry) => renderers.has(entry);
