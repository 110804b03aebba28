/** The `Date` global, in UTC, with the clock standing still. */
'use strict';

const { call, here, now } = require('runtime/host');

const zone = new Date(0).getTimezoneOffset() || new Date(now).getTimezoneOffset() || new Date(2e10).getTimezoneOffset();
const parse = zone ? require('dates/date-utc') : Date.parse;

/**
 * Whether the platform's engine gives NaN for text that this one reads as a date.
 * @param {string} text
 */
function isRefusedByRhino(text) {
  const parts = /^(\d{4})-(\d\d)-(\d\d)( \d|T[\d:]+\.\d{4})?/.exec(text);
  if (!parts) return false;
  return !!parts[4] || new Date(Date.UTC(+parts[1], +parts[2] - 1, +parts[3])).getUTCDate() !== +parts[3];
}

/** @param {unknown} value */
function read(value) {
  const text = `${value}`;
  const time = parse(text);
  if (!Number.isNaN(time) && isRefusedByRhino(text)) {
    const message =
      "Date was given text that Rhino, on which the platform's engine is built, reads as NaN: a space before the " +
      'time, more than three decimals, or a day that the month lacks. Use new GlideDateTime(text).getNumericValue().';
    call('warning', { code: 'engine-differs', message, stack: here() });
  }
  return time;
}

/** @param {any[]} values The constructor's arguments. */
function timeOf(values) {
  if (values.length !== 1) return values.length ? Date.UTC(.../** @type {[number, number]} */ (values)) : now;
  const [value] = values;
  // A field, like any object but a Date, is read through its primitive value.
  const isText = typeof value === 'string' || (!(value instanceof Date) && typeof value?.valueOf?.() === 'string');
  return isText ? read(value) : value;
}

const StillDate = new Proxy(Date, {
  apply: () => new Date(now).toString(),
  construct: (_, values, subclass) => Reflect.construct(Date, [timeOf(values)], subclass),
});

Date.now = () => now;
Date.parse = read;
Date.prototype.constructor = /** @type {any} */ (globalThis).Date = StillDate;
