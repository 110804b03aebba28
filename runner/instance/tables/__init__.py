"""Fixture tables, and the query engine behind GlideRecord and its kin."""
