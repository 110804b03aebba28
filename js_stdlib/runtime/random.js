/** `Math.random`, seeded: the Mulberry32 generator. */
'use strict';

let state = require('runtime/host').seed | 0;

/** @returns {number} */
module.exports = function random() {
  state = (state + 0x6d2b79f5) | 0;
  let bits = Math.imul(state ^ (state >>> 15), state | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
};
