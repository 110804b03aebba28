"""Regression suites: cases, snapshots, coverage and mutation."""
