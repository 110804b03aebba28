"""`python -m metricrig`."""

from .cli import main

main()
