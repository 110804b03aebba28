"""The subcommands. Each is the module of its name."""

COMMANDS = (
    "show",
    "run",
    "edit",
    "history",
    "init",
    "test",
    "eval",
    "compare",
    "lint",
    "parse",
    "pull",
    "extract",
    "schema",
    "types",
    "pack",
    "calibrate",
    "recordings",
)
