/** `GlideDuration`: a length of time, held as an offset from 1970. */
'use strict';

const { ask, warn } = require('runtime/bridge');
const GlideDateTime = require('dates/glide-date-time');
const { javaClass } = require('runtime/members');
const { DAY, momentOf, timeOf } = require('dates/moment');

const DURATION = /^\s*(?:(\d+) )?(\d+):(\d\d?):(\d\d?)\s*$/;

class GlideDuration extends GlideDateTime {
  /** @param {unknown} [value] Another duration, milliseconds or `d HH:mm:ss`. */
  constructor(value = 0) {
    super();
    momentOf(this).hasZone = false;
    momentOf(this).time = 0;
    this.setValue(value);
  }

  /** @param {unknown} value As for the constructor, or the offset as a date and time. */
  setValue(value) {
    const parts = DURATION.exec(String(value));
    const [days, hours, minutes, seconds] = parts?.slice(1).map((part) => Number(part ?? 0)) ?? [];
    super.setValue(parts ? (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000 : value);
  }

  /** @param {unknown} text `d HH:mm:ss` */
  setDisplayValue(text) {
    this.setValue(String(text));
  }

  /** @returns {string} Such as `2 Days 1 Hour`. */
  getDisplayValue() {
    return ask('dates.instants.in_words', { time: timeOf(this) });
  }

  /** `d HH:mm:ss`, without the days when they are zero. */
  getDurationValue() {
    const time = timeOf(this);
    if (time < 0) warn('unverified', "How the platform displays a negative duration isn't documented.");
    const clock = new GlideDuration(Math.abs(time) % DAY).getByFormat('HH:mm:ss');
    return `${time < 0 ? '-' : ''}${this.getDayPart() ? `${Math.abs(this.getDayPart())} ` : ''}${clock}`;
  }

  /** @param {unknown} pattern */
  getByFormat(pattern) {
    return momentOf(this).format(pattern);
  }

  getDayPart() {
    return Math.trunc(timeOf(this) / DAY) + 0;
  }

  getRoundedDayPart() {
    const rest = timeOf(this) % DAY;
    return this.getDayPart() + (Math.abs(rest) > DAY / 2 ? Math.sign(rest) : 0);
  }

  /** @param {any} other */
  add(other) {
    return new GlideDuration(timeOf(this) + (typeof other === 'number' ? other : timeOf(other)));
  }

  /** @param {any} other */
  subtract(other) {
    return this.add(-(typeof other === 'number' ? other : timeOf(other)));
  }
}

module.exports = javaClass(GlideDuration);
