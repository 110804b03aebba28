/** `gs`: logging. */
'use strict';

const { call } = require('./host');

/** @param {string} level */
const logger = (level) => (/** @type {unknown} */ message, /** @type {unknown[]} */ ...values) => {
  const text = String(message).replace(/\{(\d)\}/g, (all, n) => (n in values ? String(values[n]) : all));
  call('log', { level, message: text.slice(0, 2 ** 20 + 1) });
};

module.exports = { info: logger('info'), warn: logger('warn'), error: logger('error'), debug: logger('debug') };
