/** `GlideJsonPath`: finds values in JSON text. */
'use strict';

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
    return ask('json_path.read', { text: this.#text, path: String(path) });
  }
}
complete('GlideJsonPath', GlideJsonPath.prototype);

module.exports = javaClass(GlideJsonPath);
