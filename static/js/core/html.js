// Panels are lit-html templates. A value in one only ever becomes text or an attribute, never markup.

// @ts-types="./lit-html.d.ts"
export { Directive, directive } from "../../vendor/lit-html/directive.js";
// @ts-types="./lit-html.d.ts"
export { live } from "../../vendor/lit-html/directives/live.js";
// @ts-types="./lit-html.d.ts"
export { html, nothing, render } from "../../vendor/lit-html/lit-html.js";
