"""QuickJS contexts in worker processes."""
