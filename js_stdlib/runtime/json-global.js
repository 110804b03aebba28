/** Lets code in global scope write `new JSON()`. Only a script that does so pays for this. */
'use strict';

const GlobalJSON = require('runtime/json');
const { scopeHere } = require('runtime/scope');

/** @type {any} */ (globalThis).JSON = new Proxy(GlobalJSON, {
  construct() {
    if (scopeHere() !== 'global') throw new TypeError('JSON is not a constructor. In a scope, write new global.JSON()');
    return new GlobalJSON();
  },
});
