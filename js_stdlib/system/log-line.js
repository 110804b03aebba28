/** The text of a log line that is more than one string. */
'use strict';

/**
 * @param {unknown} message
 * @param {unknown[]} values
 * @returns {string}
 */
module.exports = function logLine(message, values) {
  const text = Array.isArray(message) ? message.join(', ') : String(message);
  return values.length ? require('system/placeholders')(text, values) : text;
};
