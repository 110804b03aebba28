/** The `{0}` placeholders of log lines and messages. */
'use strict';

/**
 * Fills each placeholder that has a value. One array may stand in for all the values.
 * @param {string} text
 * @param {unknown[]} values
 * @returns {string}
 */
module.exports = function fill(text, values) {
  const all = values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
  return text.replace(/\{(\d+)\}/g, (placeholder, index) => (index < all.length ? String(all[index]) : placeholder));
};
