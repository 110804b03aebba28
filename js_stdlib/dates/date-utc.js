/** Makes `Date` work in UTC where the engine follows the machine's time zone, as it does on Windows. */
'use strict';

/** @type {any} */
const prototype = Date.prototype;
const nativeParse = Date.parse;
const nativeOffset = prototype.getTimezoneOffset;

for (const unit of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  prototype[`get${unit}`] = prototype[`getUTC${unit}`];
  prototype[`set${unit}`] = prototype[`setUTC${unit}`];
}

/** @param {number} number */
const two = (number) => String(number).padStart(2, '0');

/** @type {Record<string, (date: Date) => string>} */
const formats = {
  toDateString: (date) => date.toUTCString().replace(/^(\w+), (\d+) (\w+) (\S+).*/, '$1 $3 $2 $4'),
  toTimeString: (date) => `${date.toUTCString().slice(-12)}+0000`,
  toString: (/** @type {Date} */ date) => `${formats.toDateString(date)} ${formats.toTimeString(date)}`,
  toLocaleDateString: (date) => `${two(date.getUTCMonth() + 1)}/${two(date.getUTCDate())}/${date.getUTCFullYear()}`,
  toLocaleTimeString(date) {
    const hour = date.getUTCHours();
    return `${two(hour % 12 || 12)}${date.toUTCString().slice(-10, -4)} ${hour < 12 ? 'AM' : 'PM'}`;
  },
  toLocaleString: (/** @type {Date} */ date) =>
    `${formats.toLocaleDateString(date)}, ${formats.toLocaleTimeString(date)}`,
};
for (const [name, format] of Object.entries(formats)) {
  prototype[name] = /** @this {Date} */ function () {
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : format(this);
  };
}

prototype.getDay = prototype.getUTCDay;
prototype.getTimezoneOffset = function () {
  return this.getTime() * 0 + 0;
};
prototype.getYear = function () {
  return this.getUTCFullYear() - 1900;
};
prototype.setYear = function (/** @type {number} */ year) {
  return this.setUTCFullYear(year >= 0 && year < 100 ? 1900 + Math.trunc(year) : year);
};

const ISO_DATE = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
const ISO_TIME = /^[\d+-]+T[\d:.,]+$/;
const ZONE = /\b(UTC?|GMT|[ECMP][SD]T|[WCE]ES?T)\b|\dZ|\sZ\b|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i;

/**
 * `Date.parse`, with UTC for text that names no zone.
 * @param {string} text
 */
function parse(text) {
  const time = nativeParse(text);
  if (Number.isNaN(time) || ISO_DATE.test(text) || ZONE.test(text)) return time;
  const inUtc = nativeParse(ISO_TIME.test(text) ? `${text}Z` : `${text} UTC`);
  return Number.isNaN(inUtc) ? time - nativeOffset.call(new Date(time)) * 60000 : inUtc;
}

module.exports = parse;
