"""Scoring: one metric and one execution in, a finished Result out."""
