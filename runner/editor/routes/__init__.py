"""The API of the editor. Each module lists its `ROUTES`; they name metrics and executions by id, never by path."""
