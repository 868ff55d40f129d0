// Stands for the types of lit-html, whose minified code is not ours to check.
// deno-lint-ignore-file no-explicit-any

export const Directive: any, directive: any, live: any, html: any, nothing: any, render: any;
