/** The Java lists that some methods return. */
'use strict';

const { addMethods } = require('runtime/members');

/**
 * An array that also answers to the methods of a Java list.
 * @template T
 * @param {T[]} items
 * @returns {T[]}
 */
function listLike(items) {
  const list = [...items];
  addMethods(list, methodsOf(items));
  return list;
}

/** @param {unknown[]} items */
function methodsOf(items) {
  return {
    size: () => items.length,
    isEmpty: () => items.length === 0,
    contains: (/** @type {unknown} */ item) => items.includes(item),
    toArray: () => [...items],
    get(/** @type {number} */ index) {
      if (!(index in items)) throw new RangeError(`Index ${index} out of bounds for length ${items.length}`);
      return items[index];
    },
  };
}

/**
 * A Java list, which has no `length` and no indexes.
 * @param {unknown[]} items
 */
function javaList(items) {
  return { ...methodsOf(items), toString: () => `[${items.join(', ')}]` };
}

module.exports = { javaList, listLike };
