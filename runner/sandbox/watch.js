/** The watch probe. It only observes; `metricrig.diagnosis` decides what is worth a warning. */
'use strict';

require('watch/reads');
require('watch/comparisons');
require('watch/texts');
require('watch/numbers');
require('watch/order');
require('watch/records');
