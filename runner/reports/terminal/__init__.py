"""What each command prints for people. `output.py` does the printing."""
