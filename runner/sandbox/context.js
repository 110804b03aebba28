/** The getters that `context` has in the platform's sibling scripts. They aren't enumerable. */
'use strict';

/** @type {any} */
const root = globalThis;

if (Object.isExtensible(root.context)) {
  Object.defineProperties(root.context, {
    getValue: { value: (/** @type {string} */ name) => root.context[name], writable: true },
    getAllValues: { value: () => ({ ...root.context }), writable: true },
  });
}
