/** `GlideFilter`: tests one record in memory. Unlike a query, it minds case. */
'use strict';

const { ask } = require('runtime/bridge');
const { complete, javaClass, staticMethod } = require('runtime/members');
const { cursorOf } = require('records/queryable');

class GlideFilter {
  #query;
  #title;
  #isCaseSensitive = true;

  /**
   * @param {unknown} query
   * @param {unknown} [title]
   */
  constructor(query, title) {
    this.#query = String(query ?? '');
    this.#title = String(title ?? '');
  }

  static checkRecord = staticMethod('GlideFilter.checkRecord', (record, query, matchAll) =>
    new GlideFilter(query).match(record, matchAll),
  );

  /**
   * @param {object} record
   * @param {unknown} [matchAll] With false, any one condition is enough.
   * @returns {boolean}
   */
  match(record, matchAll = true) {
    const { table, stored, changes } = cursorOf(record);
    const values = { ...stored, ...changes };
    const filter = { text: this.#query, every: !!matchAll, exact: this.#isCaseSensitive };
    return ask('tables.records.check', { table, values, ...filter });
  }

  /** @param {unknown} isOn */
  setCaseSensitive(isOn) {
    this.#isCaseSensitive = !!isOn;
  }

  getFilter() {
    return this.#query;
  }

  getTitle() {
    return this.#title;
  }

  setEnforceSecurity() {}
}
complete('GlideFilter', GlideFilter.prototype);

module.exports = javaClass(GlideFilter);
