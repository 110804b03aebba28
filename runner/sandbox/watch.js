/** The watch probe. It only observes; `metricrig.diagnosis` decides what is worth a warning. */
'use strict';

require('watch/reads');
require('watch/comparisons');
