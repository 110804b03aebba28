"""Calls that leave the instance: skills and REST messages, answered from settings or recordings."""
