"""Moved to `log_tables`."""

from ...log_tables import *  # noqa: F403
