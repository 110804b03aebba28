/** Runs the user's `.stub.js` files, last of all before the script. */
'use strict';

require('runtime/includes').runStubs();
