"""A command line as it was typed, before click has read it."""

from collections.abc import Iterator, Sequence

import click


def option_values(command: click.Command, words: Sequence[str]) -> Iterator[tuple[click.Option | None, str]]:
    """Each value with the option that it is given to, and each other word with None."""
    options = {
        name: option
        for option in command.params
        if isinstance(option, click.Option) and not option.is_flag
        for name in option.opts
    }
    rest = iter(words)
    for word in rest:
        name, equals, attached = word.partition("=")
        if name in options and (value := attached if equals else next(rest, None)) is not None:
            yield options[name], value
        else:
            yield None, word
