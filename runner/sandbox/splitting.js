/** Lets `split` find its pieces with `match`, which is quicker. `script/rewrites/splitting.py` says where. */
'use strict';

const split = RegExp.prototype[Symbol.split];

/**
 * @param {RegExp} pieces
 * @param {RegExp} separator A literal's new object, so that no other code holds it.
 */
require('runtime/core').hooks.separator = function (pieces, separator) {
  separator[Symbol.split] = function (text, limit) {
    return limit === undefined ? /** @type {string[]} */ (pieces[Symbol.match](text)) : split.call(this, text, limit);
  };
  return separator;
};
