"""The platform's globals, as JavaScript modules that load on first use."""
