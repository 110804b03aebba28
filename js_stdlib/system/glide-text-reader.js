/** `GlideTextReader`: reads an attachment's stream, line by line. */
'use strict';

const { complete, javaClass } = require('runtime/members');
const InputStream = require('system/input-stream');

class GlideTextReader {
  #lines;
  #position = 0;

  /** @param {unknown} stream */
  constructor(stream) {
    this.#lines = InputStream.linesOf(stream);
  }

  /** The next line without its ending, or null after the last. */
  readLine() {
    return this.#lines[this.#position++] ?? null;
  }
}
complete('GlideTextReader', GlideTextReader.prototype);

module.exports = javaClass(GlideTextReader);
