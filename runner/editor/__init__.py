"""`metricrig edit`: a local server and its page. The files are the truth, and the library does the work."""
