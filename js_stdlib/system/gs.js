/** `gs`, with its four logging methods. Most scripts use no others, and `gs-members.js` adds them for the rest. */
'use strict';

const core = require('runtime/core');

let hasRoom = true;

/**
 * @param {'info' | 'warn' | 'error' | 'debug'} level
 * @param {unknown} [message]
 * @param {unknown[]} values
 */
function log(level, message, ...values) {
  if (!hasRoom) return;
  const line = typeof message === 'string' && !values.length ? message : require('system/message')(message, values);
  hasRoom = core.hostCall(level, core.stringify(line.slice(0, 2 ** 20 + 1)));
}

module.exports = {
  info: log.bind(null, 'info'),
  warn: log.bind(null, 'warn'),
  error: log.bind(null, 'error'),
  debug: log.bind(null, 'debug'),
};
core.defineProperty(globalThis, 'gs', { value: module.exports, writable: true, configurable: true });
