"""`calibrate`: asks a real instance, through Run Test, what metricrig otherwise has to infer."""
