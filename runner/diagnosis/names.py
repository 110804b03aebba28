"""Comparisons with the name of an agent or a tool that is slightly off."""

import re
from collections.abc import Iterator

from ..results.warning import ScriptWarning
from ..sandbox.observation import Observation
from ..script.likeness import folded, nearly_equal, words_of
from .evidence import Evidence, warning

_MIN_FRAGMENT = 4
_WORDS = r"(?:[^\\^$.*+?()[\]{}|]|\\\W)+"
_PLAIN_PATTERN = re.compile(
    rf"/(?:(?P<start>\^?)\((?:\?:)?(?P<grouped>{_WORDS}(?:\|{_WORDS})*)\)(?P<end>\$?)"
    rf"|(?P<bare>\^?{_WORDS}\$?(?:\|\^?{_WORDS}\$?)*))/(?P<flags>[a-z]*)"
)
"""A regular expression that only spells out texts: `/a b/`, `/^a|b$/` or `/^(a|b)$/i`."""


def near_names(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`near-miss` warnings for the names of agents and tools."""
    if not evidence.of("compare", "within", "pattern"):
        return
    parts = ("executionInputs", "executionOutputs")
    names = {str(one.get("name")) for part in parts for one in (*evidence.agents(part), *evidence.tools(part))}
    in_patterns = dict.fromkeys(one for use in evidence.of("pattern") for one in _spelt_out(use, names))
    comparisons = [*evidence.of("compare", "within"), *in_patterns]
    matches = [one for one in comparisons if (one.value in one.key if one.kind == "within" else one.value == one.key)]
    matched_literals = {one.value for one in matches}
    matched_here = {(one.file, one.line, one.key) for one in matches}
    inputs = [value for value in evidence.inputs.values() if isinstance(value, str)]
    told = set()
    for one in comparisons:
        if one.value in matched_literals or (one.file, one.line, one.key) in matched_here or not _is_near(one, names):
            continue
        texts = [*inputs, *(evidence.index(one).patterns if one in in_patterns else ())]
        is_given = evidence.is_spelt(one.value, one) or any(one.value in text for text in texts)
        if is_given and (one.file, one.line, one.value) not in told:
            told.add((one.file, one.line, one.value))
            fix = "Case and spaces count." if one.key in names else "The script has changed the name's case or spaces."
            yield warning("near-miss", one, f"'{one.value}' matches no agent or tool, but '{one.key}' is close. {fix}")


def _spelt_out(use: Observation, names: set[str]) -> Iterator[Observation]:
    """The comparisons that a plain regular expression stands for: one for each alternative."""
    if not (plain := _PLAIN_PATTERN.fullmatch(use.value)):
        return
    for alternative in re.findall(r"(?:[^\\|]|\\.)+", plain["grouped"] or plain["bare"]):
        pattern = f"{plain['start'] or ''}{alternative}{plain['end'] or ''}"  # It means the same in Python.
        literal = re.sub(r"^\^|\$$|\\(.)", r"\1", pattern)
        if "i" in plain["flags"]:
            found = (re.search(pattern, name, re.IGNORECASE) for name in (use.key, *sorted(names)))
            literal = next((match[0] for match in found if match), literal)
        is_whole = pattern.startswith("^") and pattern.endswith("$")
        yield use._replace(kind="compare" if is_whole else "within", value=literal)


def _cased_like(name: str, names: set[str]) -> set[str]:
    """The names as the script sees them, where it has changed the case of this one."""
    if any(name in (real, real.strip()) for real in names):
        return names
    return {real.upper() if name.isupper() else real.lower() for real in names}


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
