"""How far each JavaScript mode supports a feature, and how to say so.

The platform's feature tables mark a feature in two ways. "Disallowed" raises an error there, and is an error here.
"Not Supported" only means that the vendor hasn't validated it, and is a warning.
"""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from ..results.warning import ScriptWarning
from ..script.syntax import Node
from .subject import Subject

_MODE_NAMES = {"es5": "ES5 Standards mode", "es2021": "ES2021 mode"}


class Support(Enum):
    """A feature's mark, and the modes in which it has that mark. In any other mode it is fine."""

    DISALLOWED = ("disallowed", ("es5", "es2021"))
    ES5_DISALLOWED = ("disallowed", ("es5",))
    UNSUPPORTED = ("unsupported", ("es5", "es2021"))
    ES5_UNSUPPORTED = ("unsupported", ("es5",))


class Use(NamedTuple):
    """A place where a script uses a feature that some mode lacks."""

    place: Node | int
    """A node, or a byte offset."""
    support: Support
    feature: str
    """The subject of a sentence, in the singular."""
    fix: str = ""


def unsupported(subject: Subject, uses: Iterable[Use]) -> Iterator[ScriptWarning]:
    """A warning for each use of a feature that the script's own mode lacks."""
    mode = _MODE_NAMES[subject.mode]
    for place, support, feature, fix in uses:
        mark, modes = support.value
        fix = fix or ("Do without it." if "es2021" in modes else "Do without it, or switch the script to ES2021 mode.")
        if subject.mode in modes and mark == "disallowed":
            yield subject.warning("mode-disallowed", place, f"{feature} is disallowed in {mode}. {fix}")
        elif subject.mode in modes:
            yield subject.warning("mode-unsupported", place, f"{feature} isn't supported in {mode}. {fix}")
