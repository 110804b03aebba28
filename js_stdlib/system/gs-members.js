/** Gives `gs` its other members. They are in `system.js`, which loads when the first is asked for. */
'use strict';

const members = new Proxy({}, {
  get: (_, name) => require('system/system').member(name),
  has: (_, name) => require('system/system').has(name),
});
Object.setPrototypeOf(require('system/gs'), members);
