/** The platform's globals, but for `gs` and `console`. Each loads when it is first read. */
'use strict';

const { lazy } = require('./host');
const { ask, unemulated } = require('./bridge');

const CLASSES = {
  GlideAggregate: './glide-aggregate',
  GlideDate: './glide-date',
  GlideDateTime: './glide-date-time',
  GlideDigest: './glide-digest',
  GlideDuration: './glide-duration',
  GlideElement: './glide-element',
  GlideFilter: './glide-filter',
  GlideRecord: './glide-record',
  GlideRecordSecure: './glide-record-secure',
  GlideStringUtil: './glide-string-util',
  GlideTime: './glide-time',
  Class: './class',
};

require('./truthiness');
for (const [name, file] of Object.entries(CLASSES)) lazy(globalThis, name, () => require(file));
for (const name of ['extend', 'extendsObject', 'clone']) lazy(Object, name, () => require('./objects')[name]);
if (ask('system.has_includes')) require('./includes').install();

/**
 * Defines a name that the script mentions, if it has no definition yet.
 * @param {string} name A scope, one of the platform's own script includes, or a class that isn't emulated.
 */
module.exports = function provide(name) {
  if (Object.hasOwn(globalThis, name)) return;
  if (/^Glide(?!Query$)/.test(name)) lazy(globalThis, name, () => unemulated(name));
  else require('./includes').provide(name);
};
