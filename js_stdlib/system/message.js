/** The text of log lines and messages. */
'use strict';

/**
 * The message as text, with each `{0}` placeholder that has a value filled. One array may stand in for all the values.
 * @param {unknown} message
 * @param {unknown[]} values
 * @returns {string}
 */
module.exports = function fill(message, values) {
  const text = Array.isArray(message) ? message.join(', ') : String(message);
  const all = values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
  return text.replace(/\{(\d+)\}/g, (placeholder, index) => (index < all.length ? String(all[index]) : placeholder));
};
