"""The kinds of data that hold executions: captured payloads, chat transcripts and log rows."""
