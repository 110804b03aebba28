"""To and from the platform: `pack`, `types` and `calibrate`."""
