"""Run ServiceNow Agentic Evaluations metric scripts locally."""
