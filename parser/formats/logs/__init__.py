"""Builds executions from the rows of the platform's `sn_aia_*` tables."""
