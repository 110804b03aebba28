/** `GlideStringUtil`. */
'use strict';

const { ask } = require('runtime/bridge');
const { escape, unescape } = require('system/html');
const { complete, staticMethod } = require('runtime/members');

/** @param {string} character */
const escaped = (character) =>
  character === '\t' ? '\\t' : `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

/** @type {Record<string, (text: string) => string | boolean>} */
const OF_TEXT = {
  dotToUnderBar: (text) => text.replaceAll('.', '_'),
  escapeAllQuotes: (text) => text.replace(/["']/g, ''),
  escapeTicks: (text) => text.replaceAll("'", "\\'"),
  escapeHTML: (text) => escape(text, '"<>&'),
  getHTMLValue: (text) => escape(text, '"<>&'),
  unescapeHTML: (text) => unescape(text.replaceAll('&nbsp;', ' '), '"<>&'),
  unEscapeHTML: (text) => OF_TEXT.unescapeHTML(text),
  escapeForHomePage: (text) => text.replaceAll('<', '%3c').replaceAll('>', '%3e'),
  escapeNonPrintable: (text) => text.replace(/\p{Cc}/gu, escaped),
  escapeQueryTermSeparator: (text) => text.replaceAll('^', '^^'),
  getNumeric: (text) => text.replace(/\D/g, ''),
  isBase64: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text),
  isEligibleSysID: (text) => /^[\da-f]{32}$/i.test(text),
  newLinesToBreaks: (text) => text.replace(/\r?\n/g, '<br/>'),
  normalizeWhitespace: (text) => text.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, ''),
  urlEncode: (text) => ask('text.url_encode', { text }),
  base64Encode: (text) => ask('text.base64_encode', { text }),
  base64Decode: (text) => ask('text.base64_decode', { text }),
};

/** @type {Record<string, (value: unknown) => unknown>} */
const methods = {};
for (const [name, method] of Object.entries(OF_TEXT)) {
  methods[name] = staticMethod(`GlideStringUtil.${name}`, (value) => method(String(value ?? '')));
}
complete('GlideStringUtil', methods);

// As with any Java class, the static methods answer on an instance too.
function GlideStringUtil() {
  return Object.create(methods);
}

module.exports = Object.setPrototypeOf(GlideStringUtil, methods);
