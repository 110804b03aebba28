/** `gs`. Most scripts only log, so the rest of it, in `system.js`, loads when something else is asked for. */
'use strict';

const { call } = require('./host');

let hasRoom = true;

/**
 * @param {string} level
 * @returns {(message?: unknown, ...values: unknown[]) => void}
 */
const logger = (level) => (message, ...values) => {
  if (!hasRoom) return;
  const line = typeof message === 'string' && !values.length ? message : require('./log-line')(message, values);
  hasRoom = call('log', { level, message: line.slice(0, 2 ** 20 + 1) });
};

module.exports = {
  __proto__: new Proxy({}, {
    get: (_, name) => require('./system').member(name),
    has: (_, name) => require('./system').has(name),
  }),
  info: logger('info'),
  warn: logger('warn'),
  error: logger('error'),
  debug: logger('debug'),
};
