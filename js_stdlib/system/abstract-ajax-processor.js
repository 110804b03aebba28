/** `global.AbstractAjaxProcessor`. An include can extend it, but a metric has no client's request to read. */
'use strict';

const { unemulated } = require('runtime/bridge');

const AbstractAjaxProcessor = require('runtime/class').create();

AbstractAjaxProcessor.prototype = { initialize() {}, type: 'AbstractAjaxProcessor' };
for (const name of ['getParameter', 'getDocument', 'getRootElement', 'newItem', 'setAnswer', 'setError', 'process']) {
  AbstractAjaxProcessor.prototype[name] = () => unemulated(`AbstractAjaxProcessor.${name}`);
}

module.exports = AbstractAjaxProcessor;
