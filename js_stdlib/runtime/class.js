/** `Class`, with which script includes are written. */
'use strict';

module.exports = {
  /** A constructor that passes its arguments to `initialize`, if there is one. */
  create() {
    return /** @this {any} */ function (/** @type {unknown[]} */ ...values) {
      if (this.initialize) this.initialize(...values);
    };
  },
};
