/** `GlideJsonPath`: finds values in JSON text. */
'use strict';

const { whatIf } = require('runtime/core');
const { ask } = require('runtime/bridge');
const { complete, javaClass } = require('runtime/members');

class GlideJsonPath {
  #text;

  /** @param {unknown} text */
  constructor(text) {
    this.#text = String(text);
  }

  /**
   * @param {unknown} path
   * @returns {unknown} An array of the matches or, for a path that can have only one, that value.
   */
  read(path) {
    const { matches, isSingle } = ask('json_path.read', { text: this.#text, path: String(path) });
    if (!isSingle || whatIf === 'json-path-array') return matches;
    if (!matches.length && whatIf === 'json-path-throws') throw new Error(`No results for path: ${path}`);
    return matches[0] ?? null;
  }
}
complete('GlideJsonPath', GlideJsonPath.prototype);

module.exports = javaClass(GlideJsonPath);
