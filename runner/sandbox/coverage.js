/** The coverage probe: counts the statements and branches that run. */
'use strict';

const { call, hooks } = require('runtime/host');

/** @type {Record<string, number>} */
const hits = Object.create(null);

/** @param {string} counter */
hooks.hit = (counter) => {
  hits[counter] = (hits[counter] || 0) + 1;
};

/**
 * @param {string} whenTrue
 * @param {string} whenFalse
 * @param {unknown} condition
 */
hooks.branch = (whenTrue, whenFalse, condition) => {
  hooks.hit(condition ? whenTrue : whenFalse);
  return condition;
};

hooks.report = () => call('hits', hits);
