"""Finds what the platform would refuse, or run differently, in a script that QuickJS accepts."""
