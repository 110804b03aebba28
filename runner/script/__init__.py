"""What can be learnt from a script's syntax tree, and the rewrites made on it."""
