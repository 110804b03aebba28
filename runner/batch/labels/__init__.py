"""Labels: reading and editing them, and how far a metric agrees with them."""
