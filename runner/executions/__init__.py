"""What executions hold, for people to read and to choose by: their steps, their fields, and queries over those."""
