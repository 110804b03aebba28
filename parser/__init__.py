"""Files or an instance in, executions out."""
