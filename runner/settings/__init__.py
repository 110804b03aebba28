"""Settings of a metric: what its file, a case and the flags can say, and which of them wins."""
