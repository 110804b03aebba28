/** The `Date` global, in UTC, with a fixed clock. */
'use strict';

const { release } = require('runtime/core');
const { call, here, now } = require('runtime/host');

const zone = new Date(0).getTimezoneOffset() || new Date(now).getTimezoneOffset() || new Date(2e10).getTimezoneOffset();
const parse = zone ? require('dates/date-utc') : Date.parse;

/**
 * What makes Rhino give NaN for text that this engine reads as a date; otherwise empty.
 * @param {string} text
 */
function refusedByRhino(text) {
  const parts = /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)(?:( \d)|T[\d:]+(?:\.(\d+))?([-+]\d\d$)?)?/.exec(text);
  if (!parts) return /^(\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4})(?!\d)/.test(text) ? 'hyphens, but not as yyyy-MM-dd' : '';
  const [, year, month, day, space, fraction, hours] = parts;
  if (space) return 'a space before the time';
  if (hours) return 'an offset with no minutes';
  if (fraction && fraction.length !== 3 && release !== 'australia' && release !== 'brazil') {
    return 'more or fewer than three decimals, which no release before Australia reads';
  }
  return new Date(Date.UTC(+year, +month - 1, +day)).getUTCDate() === +day ? '' : 'a day that the month lacks';
}

const ISO = /^([+-]\d\d)?\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?)?)?$/;
const NAME =
  '(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)';
const [YEAR, MONTH, DAY] = ['[12]\\d{3}', '(0?[1-9]|1[0-2])', '(0?[1-9]|[12]\\d|3[01])'];
const DATE = `${NAME} ${DAY},? ${YEAR}|${DAY} ${NAME},? ${YEAR}|${MONTH}/${DAY}/${YEAR}|${YEAR}/${MONTH}/${DAY}`;
const WEEKDAY = '(mon|tue|wed|thu|fri|sat|sun|(mon|tues|wednes|thurs|fri|satur|sun)day),? ';
const TIME = ',? ((0?[1-9]|1[0-2])(:[0-5]\\d){1,2} [ap]m|([01]?\\d|2[0-3])(:[0-5]\\d){1,2})';
const ZONE = ' (utc?|gmt|[ecmp][sd]t|(gmt)?[+-][01]\\d(00|30|45)( \\([^()]*\\))?)';
/** Rhino knows these words, and any two or more letters that begin one. */
const WORDS =
  ' january february march april may june july august september october november december' +
  ' monday tuesday wednesday thursday friday saturday sunday am pm gmt utc est edt cst cdt mst mdt pst pdt';
/** Rhino refuses letters straight after a number, as in `5th`, and an hour over 12 with AM or PM. */
const REFUSED = /^[^+]*\d[a-z]|^[^:+]*\b(1[3-9]|2\d):.*\b[ap]m\b/;

/**
 * Whether Rhino may find a date in text where this engine finds none. Rhino takes the parts in any order and of any
 * size, but it needs a day, a month and a year. It skips what is in brackets, and takes a signed number for a zone.
 * @param {string} text
 */
function mayBeDateToRhino(text) {
  if (/^(-000000[-\d]*(T|$)|T\d\d:\d\d)[\d:.Z+-]*$/.test(text)) return true; // ISO with the year -0, or with no date.
  const parts = text.toLowerCase().replace(/(\+[ ,]*|-)\d+/g, '+');
  const [start] = parts.split('(');
  const words = start.match(/[^\0- \d,/:+-]+/g) ?? [];
  if (!words.every((word) => word.length > 1 && WORDS.includes(` ${word}`)) || REFUSED.test(start)) return false;
  const numbers = parts.match(/\d+/g) ?? [];
  if (/\d\//.test(parts) && numbers.length > 2) return true;
  return /ja|fe|ma|ap|ju|au|se|oc|no|de/.test(parts) && numbers.length > 1 && /\/|[7-9]\d|\d{3}/.test(parts);
}

/**
 * Whether Rhino is known to give the same answer. Beyond the usual forms, each engine guesses in its own way: this one
 * finds a date in `Route 66`, and Rhino in `25/03/2026`.
 * @param {string} text
 * @param {number} time What this engine made of the text.
 */
function isReadAlike(text, time) {
  if (Number.isNaN(time)) return !mayBeDateToRhino(text);
  if (ISO.test(text)) return true;
  return RegExp(`^(${WEEKDAY})?(${DATE})(${TIME}(${ZONE})?| utc| gmt)? ?$`, 'i').test(text);
}

/** @param {unknown} value */
function read(value) {
  const text = `${value}`;
  const time = parse(text);
  const cause = Number.isNaN(time) ? '' : refusedByRhino(text);
  if (cause || !isReadAlike(text, time)) {
    const outcome = cause ? `reads as NaN: it has ${cause}` : "may read otherwise: it isn't a date in a usual form";
    const message =
      `Date was given text that Rhino, on which the platform's engine is built, ${outcome}. ` +
      'Use new GlideDateTime(text).getNumericValue().';
    call('warning', { code: 'engine-differs', message, stack: here() });
  }
  return release === 'brazil' && /T[\d:]+\.\d{3}[5-9]/.test(text) ? time + 1 : time; // Brazil rounds the milliseconds.
}

/** @param {any[]} values The constructor's arguments. */
function timeOf(values) {
  if (values.length !== 1) return values.length ? Date.UTC(.../** @type {[number, number]} */ (values)) : now;
  const [value] = values;
  // A field or a GlideDateTime, like any object but a Date, is read through its primitive value, as `+` reads it.
  const isText = !(value instanceof Date) && typeof (value + 0) === 'string';
  return isText ? read(value + '') : value;
}

const FixedDate = new Proxy(Date, {
  apply: () => new Date(now).toString(),
  construct: (_, values, subclass) => Reflect.construct(Date, [timeOf(values)], subclass),
});

Date.now = () => now;
Date.parse = read;
Date.prototype.constructor = /** @type {any} */ (globalThis).Date = FixedDate;
