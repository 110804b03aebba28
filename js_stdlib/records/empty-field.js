/** Names the empty field behind a "not a function". A script that only tests for the method draws no warning. */
'use strict';

const { call, here, hooks } = require('runtime/host');

const FIRST_USER_LINE = /<input>:(\d{4,}):/; // See FIRST_LINE in `runner/sandbox/units.py`.

/** @type {{message: string, stack: string} | undefined} */
let latest;

/** @param {unknown} stack */
const lineOf = (stack) => FIRST_USER_LINE.exec(String(stack))?.[1];

const { note } = hooks;
hooks.note = (/** @type {any} */ error) => {
  note(error);
  if (!latest || !(error instanceof hooks.TypeError) || error.message !== 'not a function') return;
  if (lineOf(error.stack) === lineOf(latest.stack)) call('warning', { code: 'field-object', ...latest });
  latest = undefined;
};

/**
 * Takes in that the script has read a string's method from a field that is empty, and got undefined.
 * @param {string} field With its table.
 * @param {string} method
 */
module.exports = function noteMissingMethod(field, method) {
  const fact = `${field} is empty in this row, and an empty field has no ${method}()`;
  latest = { message: `${fact}. Call toString() first, which gives ''.`, stack: here() };
};
