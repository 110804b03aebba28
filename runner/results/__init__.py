"""The result of one evaluation, how a script's return value becomes one, and past results."""
