"""A metric, its settings, and the one path from both to a result."""
