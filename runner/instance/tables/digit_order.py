"""A column of digits is ordered as numbers, but it may be text on the instance, where "10" comes before "9"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ..host import Host
from ..signals import Stop
from .database import Database

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def warns_if_text_differs(
    ask: Callable[Concatenate[Host, _Arguments], _Answer],
) -> Callable[Concatenate[Host, _Arguments], _Answer]:
    """Wraps a query, to ask it again with each column of digits that it ordered as text, and warn of another answer."""

    @wraps(ask)
    def checked(host: Host, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        database = host.database
        database.ordered_digits.clear()
        answer = ask(host, *args, **kwargs)
        doubted = list(database.ordered_digits)
        for columns in [[column] for column in doubted] + ([doubted] if len(doubted) > 1 else []):
            if not _holds_as_text(database, columns, lambda: ask(host, *args, **kwargs) == answer):
                host.warn(
                    "inferred-type",
                    f"The query ordered {' and '.join(map('.'.join, columns))} by number, as the fixture has only "
                    "numbers there. As text, where 10 comes before 9, the answer differs. Give the column's 'type'.",
                )
                break
        return answer

    return checked


def _holds_as_text(database: Database, columns: Sequence[tuple[str, str]], test: Callable[[], bool]) -> bool:
    """Whether a test passes while these columns, each a table and a name, are text. Its own warnings are dropped."""
    environment = database.environment
    warnings, misses = environment.warnings.copy(), environment.missed_lookups.copy()
    originals = [(view, name, view.columns[name]) for table, name in columns if (view := database.view(table))]
    for view, name, column in originals:
        view.columns[name] = replace(column, kind="string")
    try:
        return test()
    except Stop:
        return False
    finally:
        environment.warnings, environment.missed_lookups = warnings, misses
        for view, name, column in originals:
            view.columns[name] = column
