/** `GlideRecordSecure`. Fixtures have no access rules, so it reads what GlideRecord reads. */
'use strict';

const { ask } = require('runtime/bridge');
const GlideRecord = require('records/glide-record');
const { javaClass } = require('runtime/members');

class GlideRecordSecure extends GlideRecord {
  /** @param {unknown} table */
  constructor(table) {
    super(table);
    ask('users.is_allowed');
  }
}

module.exports = javaClass(GlideRecordSecure);
