/** The platform's globals, but for `gs` and `console`. Each loads when it is first read. */
'use strict';

const { lazy } = require('runtime/host');
const { ask, unemulated } = require('runtime/bridge');

const CLASSES = {
  GlideAggregate: 'records/glide-aggregate',
  GlideDate: 'dates/glide-date',
  GlideDateTime: 'dates/glide-date-time',
  GlideDigest: 'system/glide-digest',
  GlideDuration: 'dates/glide-duration',
  GlideElement: 'records/glide-element',
  GlideFilter: 'records/glide-filter',
  GlideRecord: 'records/glide-record',
  GlideRecordSecure: 'records/glide-record-secure',
  GlideStringUtil: 'system/glide-string-util',
  GlideTime: 'dates/glide-time',
  Class: 'runtime/class',
};

require('runtime/truthiness');
for (const [name, file] of Object.entries(CLASSES)) lazy(globalThis, name, () => require(file));
for (const name of ['extend', 'extendsObject', 'clone']) lazy(Object, name, () => require('runtime/objects')[name]);
if (ask('system.has_includes')) require('runtime/includes').install();

/**
 * Defines a name that the script mentions, if it has no definition yet.
 * @param {string} name A scope, one of the platform's own script includes, or a class that isn't emulated.
 */
module.exports = function provide(name) {
  if (Object.hasOwn(globalThis, name)) return;
  if (/^Glide(?!Query$)/.test(name)) lazy(globalThis, name, () => unemulated(name));
  else require('runtime/includes').provide(name);
};
