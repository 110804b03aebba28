"""Edits to a script that add hooks or change its meaning on purpose. None moves a line."""
