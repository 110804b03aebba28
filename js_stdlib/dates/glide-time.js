/** `GlideTime`: a time of day, held as an instant on 1 January 1970. */
'use strict';

const { now } = require('runtime/host');
const GlideDateTime = require('dates/glide-date-time');
const { callable } = require('runtime/members');
const { formats, momentOf, timeOfDay } = require('dates/moment');

/**
 * @param {object} time
 * @param {string} letter Of a date pattern.
 * @param {boolean} local
 */
const partOf = (time, letter, local) => Number(momentOf(time).format(letter, local));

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

  getHourOfDayUTC() {
    return partOf(this, 'H', false);
  }

  getHourOfDayLocalTime() {
    return partOf(this, 'H', true);
  }

  getHourUTC() {
    return partOf(this, 'K', false);
  }

  getHourLocalTime() {
    return partOf(this, 'K', true);
  }

  getMinutesUTC() {
    return partOf(this, 'm', false);
  }

  getMinutesLocalTime() {
    return partOf(this, 'm', true);
  }

  getSeconds() {
    return partOf(this, 's', false);
  }
}

module.exports = callable(GlideTime);
