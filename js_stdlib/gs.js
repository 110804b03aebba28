/** `gs`. Most scripts only log, so the rest of it, in `system.js`, loads when something else is asked for. */
'use strict';

const core = require('./core');

let hasRoom = true;

/**
 * @param {'info' | 'warn' | 'error' | 'debug'} level
 * @returns {(message?: unknown, ...values: unknown[]) => void}
 */
const logger = (level) => (message, ...values) => {
  if (!hasRoom) return;
  const line = typeof message === 'string' && !values.length ? message : require('./log-line')(message, values);
  hasRoom = core.door(level, core.stringify(line.slice(0, 2 ** 20 + 1)));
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
core.defineProperty(globalThis, 'gs', { value: module.exports, writable: true, configurable: true });
