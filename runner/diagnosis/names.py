"""Comparisons with the name of an agent or a tool that is slightly off."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..analysis.likeness import folded, nearly_equal, words_of
from ..results.result import Notice
from ..sandbox.jobs import Observation
from .evidence import Evidence, warning

_MIN_FRAGMENT = 4
_WORDS = r"(?:[^\\^$.*+?()[\]{}|]|\\\W)+"
_PLAIN_PATTERN = re.compile(
    rf"/(?:(?P<start>\^?)\((?:\?:)?(?P<grouped>{_WORDS}(?:\|{_WORDS})*)\)(?P<end>\$?)"
    rf"|(?P<bare>\^?{_WORDS}\$?(?:\|\^?{_WORDS}\$?)*))/(?P<flags>[a-z]*)"
)
"""A regular expression that only spells out texts: `/a b/`, `/^a|b$/` or `/^(a|b)$/i`."""


def near_names(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for the names of agents and tools."""
    comparisons = evidence.of("compare", "within")
    names = _names(evidence) if comparisons else set()
    matches = [one for one in comparisons if (one.value in one.key if one.kind == "within" else one.value == one.key)]
    matched_literals = {one.value for one in matches}
    matched_here = {(one.file, one.line, one.key) for one in matches}
    inputs = [value for value in evidence.trial.inputs().values() if isinstance(value, str)]
    told = set()
    for one in comparisons:
        if one.value in matched_literals or (one.file, one.line, one.key) in matched_here or not _is_near(one, names):
            continue
        is_given = evidence.is_spelt(one.value, one) or any(one.value in text for text in inputs)
        if is_given and (one.file, one.line, one.value) not in told:
            told.add((one.file, one.line, one.value))
            yield _near_miss(one, names)


def near_patterns(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for a name that is spelt out in a regular expression."""
    tried: dict[tuple[str, int, str], list[Observation]] = defaultdict(list)
    for one in evidence.of("pattern"):
        tried[one.file, one.line, one.value].append(one)
    names = _names(evidence) if tried else set()
    for (*_, pattern), tries in tried.items():
        texts, flags = _spelt_out(pattern)
        candidates = {name for one in tries for name in (one.key, *_cased_like(one.key, names))}
        matches = {text: {name for name in candidates if re.search(text, name, flags)} for text in texts}
        unmatched = [one for one in tries if not any(one.key in found for found in matches.values())]
        for text in (text for text, found in matches.items() if not found):
            literal = re.sub(r"^\^|\$$|\\(.)", r"\1", text)
            kind = "compare" if text.startswith("^") and text.endswith("$") else "within"
            near = (one._replace(kind=kind, value=literal) for one in unmatched)
            yield from [_near_miss(one, names) for one in near if _is_near(one, names)][:1]


def _spelt_out(pattern: str) -> tuple[list[str], re.RegexFlag]:
    """A plain pattern's alternatives, each with its anchors. These mean the same in Python as in JavaScript."""
    plain = _PLAIN_PATTERN.fullmatch(pattern)
    if not plain:
        return [], re.NOFLAG
    alternatives = re.findall(r"(?:[^\\|]|\\.)+", plain["grouped"] or plain["bare"])
    texts = [f"{plain['start'] or ''}{text}{plain['end'] or ''}" for text in alternatives]
    return texts, re.IGNORECASE if "i" in plain["flags"] else re.NOFLAG


def _names(evidence: Evidence) -> set[str]:
    parts = ("executionInputs", "executionOutputs")
    return {str(one.get("name")) for part in parts for one in (*evidence.agents(part), *evidence.tools(part))}


def _cased_like(name: str, names: set[str]) -> set[str]:
    """The names as the script sees them, where it has changed the case of this one."""
    if any(name in (real, real.strip()) for real in names):
        return names
    return {real.upper() if name.isupper() else real.lower() for real in names}


def _near_miss(one: Observation, names: set[str]) -> Notice:
    fix = "Case and spaces count." if one.key in names else "The script has changed the name's case or spaces."
    return warning("near-miss", one, f"'{one.value}' matches no agent or tool, but '{one.key}' is close. {fix}")


def _is_near(comparison: Observation, names: set[str]) -> bool:
    name, literal = comparison.key, comparison.value
    if comparison.kind == "within":
        words = words_of(name)
        begins_at_a_word = any("".join(words[start:]).startswith(folded(literal)) for start in range(len(words)))
        is_fragment = len(folded(literal)) >= _MIN_FRAGMENT and begins_at_a_word
        is_in_a_name = any(literal in other for other in _cased_like(name, names))
        return (is_fragment or nearly_equal(literal, name)) and not is_in_a_name
    # A literal that is a real name is right, unless the script changed the case of that very name.
    is_another_name = any(folded(other) == folded(literal) != folded(name) for other in names)
    return nearly_equal(literal, name) and not is_another_name and not {literal, name} <= names
