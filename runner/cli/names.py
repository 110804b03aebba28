"""The subcommands' names, which are known without importing them."""

SECTIONS = {
    "What did the agent do?": ("show",),
    "What does my script make of it, and why?": ("run", "edit", "history"),
    "Are its verdicts right, and did the agent get better?": ("eval", "compare"),
    "Will it stay right, and run on the platform?": ("test", "lint", "pack", "calibrate"),
    "Setting up, and looking after files:": ("init", "pull", "parse", "extract", "types", "schema", "recordings"),
}
"""As `--help` lists them: under the question that each answers."""

COMMANDS = tuple(name for names in SECTIONS.values() for name in names)
