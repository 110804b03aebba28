/** What few scripts use, and only those pay for: `console`, a seeded `Math.random`, and the getters of `context`. */
'use strict';

const { lazy } = require('runtime/host');

/** @type {any} */
const root = globalThis;

// These are QuickJS's own: the platform has none of them.
for (const name of ['atob', 'btoa', 'performance', 'queueMicrotask', 'DOMException']) delete root[name];

lazy(root, 'console', () => require('runtime/console'));
lazy(Math, 'random', () => require('runtime/random'));
Object.defineProperties(root.context, {
  getValue: { value: (/** @type {string} */ name) => root.context[name], writable: true },
  getAllValues: { value: () => ({ ...root.context }), writable: true },
});
