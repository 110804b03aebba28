"""Saves executions and tables from an instance. Only `client` needs the `pull` extra, and it is imported on use."""

from .access import credentials_from
from .fetch import Selection, pull

__all__ = ["Selection", "credentials_from", "pull"]
