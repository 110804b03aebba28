"""The pages that `eval --out` and `compare --out` write. Each is one file that needs no network."""
