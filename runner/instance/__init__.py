"""The instance that a script believes it runs on: tables, properties, script includes and judges."""
