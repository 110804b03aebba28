"""Batches: many executions scored by several metrics, summarised and gated."""
