/** `GlideRecordSecure`. Fixtures have no access rules, so it reads what GlideRecord reads. */
'use strict';

const { ask } = require('runtime/bridge');
const GlideRecord = require('records/glide-record');
const { callable } = require('runtime/members');

class GlideRecordSecure extends GlideRecord {
  /** @param {unknown} table */
  constructor(table) {
    super(table);
    ask('system.is_allowed');
  }
}

module.exports = callable(GlideRecordSecure);
