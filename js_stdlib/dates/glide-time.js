/** `GlideTime`: a time of day, held as an instant on 1 January 1970. */
'use strict';

const { now } = require('runtime/host');
const GlideDateTime = require('dates/glide-date-time');
const { addMethods, callable } = require('runtime/members');
const { formats, momentOf, timeOfDay } = require('dates/moment');

/** @type {Record<string, string>} The letter of a date pattern that reads each part. */
const PARTS = { HourOfDay: 'H', Hour: 'K', Minutes: 'm' };

class GlideTime extends GlideDateTime {
  /** @param {unknown} [milliseconds] After midnight in UTC. By default, the present. */
  constructor(milliseconds = timeOfDay(now)) {
    super();
    momentOf(this).time = Number(milliseconds);
  }

  /** @param {unknown} value `HH:mm:ss` in UTC. */
  setValue(value) {
    super.setValue(/^\s*\d+:/.test(String(value)) ? `1970-01-01 ${String(value).trim()}` : value);
  }

  /** @param {unknown} text In the user's zone and format. */
  setDisplayValue(text) {
    const moment = momentOf(this);
    try {
      moment.read(text, { local: true, pattern: formats().time });
    } catch {
      moment.read(`1970-01-01 ${text}`, { local: true });
    }
  }

  /** @param {unknown} pattern */
  getByFormat(pattern) {
    return momentOf(this).format(pattern);
  }

  getValue() {
    return this.getByFormat('HH:mm:ss');
  }

  toString() {
    return super.getValue();
  }

  getDisplayValue() {
    return this.getUserFormattedLocalTime();
  }

  getDisplayValueInternal() {
    return this.getInternalFormattedLocalTime();
  }

  getSeconds() {
    return Number(this.getByFormat('s'));
  }
}

// getHourOfDayUTC, getMinutesLocalTime and so on.
for (const [part, letter] of Object.entries(PARTS)) {
  for (const suffix of ['UTC', 'LocalTime']) {
    addMethods(GlideTime.prototype, {
      [`get${part}${suffix}`]() {
        return Number(momentOf(this).format(letter, suffix === 'LocalTime'));
      },
    });
  }
}

module.exports = callable(GlideTime);
