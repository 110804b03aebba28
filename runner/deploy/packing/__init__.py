"""`pack`: a metric and the script includes that it uses, as one script to paste."""
