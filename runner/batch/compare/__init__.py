"""`compare`: pairs the results of two batches, and tells whether they differ by more than chance."""
