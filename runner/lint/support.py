"""How far each JavaScript mode supports a feature, and how to say so.

The platform's feature tables have two verdicts. "Disallowed" raises an error there, and is an error here. "Not
Supported" only means that the vendor hasn't validated it, and is a warning.
"""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ..settings.model import Mode
from .finding import Problem

_MODE_NAMES = {"es5": "ES5 Standards mode", "es2021": "ES2021 mode"}


class Support(Enum):
    """A feature's code in ES5 Standards mode and in ES2021 mode. None where it is fine."""

    DISALLOWED = ("mode-disallowed", "mode-disallowed")
    ES5_DISALLOWED = ("mode-disallowed", None)
    UNSUPPORTED = ("mode-unsupported", "mode-unsupported")
    ES5_UNSUPPORTED = ("mode-unsupported", None)


class Use(NamedTuple):
    """A place where a script uses a feature that some mode lacks."""

    offset: int
    support: Support
    feature: str
    """The subject of a sentence, in the singular."""
    fix: str = ""


def judge(use: Use, mode: Mode) -> Iterator[Problem]:
    """The problem that the use is in this mode, if it is one."""
    in_es5, in_es2021 = use.support.value
    if code := in_es5 if mode == "es5" else in_es2021:
        verdict = "is disallowed" if code == "mode-disallowed" else "isn't supported"
        fix = use.fix or ("Do without it." if in_es2021 else "Do without it, or switch the script to ES2021 mode.")
        yield Problem(use.offset, code, f"{use.feature} {verdict} in {_MODE_NAMES[mode]}. {fix}")
