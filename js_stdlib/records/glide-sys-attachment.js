/** `GlideSysAttachment`: reads the files that the fixture of `sys_attachment` describes. */
'use strict';

const { ask, warn } = require('runtime/bridge');
const { complete, javaClass } = require('runtime/members');
const { scopeHere } = require('runtime/scope');
const GlideRecord = require('records/glide-record');
const { cursorOf } = require('records/queryable');

/**
 * The content of the attachment that a record stands on. As documented, it is undefined in global scope.
 * @param {object} record
 * @param {'text' | 'base64'} form
 * @returns {string | undefined}
 */
function contentOf(record, form) {
  if (scopeHere() !== 'global') {
    return ask('tables.attachments.content', { sys_id: cursorOf(record).text('sys_id'), form });
  }
  warn(
    'scope-unsupported',
    'getContent and getContentBase64 give undefined in global scope. Read getContentStream() with a GlideTextReader ' +
      'or, if the metric is in a scoped application, give its --scope.',
  );
  return undefined;
}

class GlideSysAttachment {
  /**
   * A GlideRecord of a record's attachments, queried and before the first.
   * @param {unknown} table
   * @param {unknown} sysId
   */
  getAttachments(table, sysId) {
    const attachments = new GlideRecord('sys_attachment');
    attachments.addQuery('table_name', String(table));
    attachments.addQuery('table_sys_id', String(sysId));
    attachments.query();
    return attachments;
  }

  /** @param {object} record */
  getContent(record) {
    return contentOf(record, 'text');
  }

  /** @param {object} record */
  getContentBase64(record) {
    return contentOf(record, 'base64');
  }

  /** @param {unknown} sysId */
  getContentStream(sysId) {
    return new (require('system/input-stream'))(String(sysId));
  }
}
complete('GlideSysAttachment', GlideSysAttachment.prototype);

module.exports = javaClass(GlideSysAttachment);
