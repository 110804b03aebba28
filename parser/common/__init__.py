"""What every reader and writer shares: errors, limits, JSON text and files."""
