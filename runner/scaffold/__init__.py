"""The files that `metricrig init` writes."""
