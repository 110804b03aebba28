/** Everything in `gs` but the four logging methods. */
'use strict';

const { call } = require('./host');

/** @param {string} level */
const logger = (level) => (/** @type {unknown} */ message) => void call('log', { level, message: String(message) });

module.exports = { log: logger('info'), print: logger('info'), logWarning: logger('warn'), logError: logger('error') };
