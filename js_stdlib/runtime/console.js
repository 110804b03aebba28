/** `console`, for debugging. The platform doesn't document one for server scripts, so its first use warns. */
'use strict';

const { call, here, hooks, log, stringify } = require('runtime/host');

let hasWarned = false;

/** @param {unknown} value */
function show(value) {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  if (require('runtime/truthiness').fields.has(value)) return String(value);
  try {
    const json = stringify(value);
    return json === '{}' && value.toString !== Object.prototype.toString ? String(value) : json;
  } catch (error) {
    hooks.note(error); // It may be a limit, which nothing may hide.
    return Object.prototype.toString.call(value);
  }
}

/**
 * @param {'info' | 'warn' | 'error' | 'debug'} level
 * @returns {(...values: unknown[]) => void}
 */
const logger = (level) => (...values) => {
  if (!hasWarned) {
    const message = 'Server scripts on the platform may have no console. Use gs.info() before you paste this back.';
    call('warning', { code: 'console', message, stack: here() });
    hasWarned = true;
  }
  log(level, values.map(show).join(' '));
};

module.exports = {
  log: logger('info'),
  info: logger('info'),
  warn: logger('warn'),
  error: logger('error'),
  debug: logger('debug'),
};
