"""Comparisons with the name of an agent or a tool that is slightly off."""

from collections.abc import Iterator

from ..analysis.likeness import folded, nearly_equal, words_of
from ..results.result import Notice
from ..sandbox.jobs import Observation
from .evidence import Evidence, warning

_MIN_FRAGMENT = 4


def near_names(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for the names of agents and tools."""
    comparisons = evidence.of("compare", "within")
    if not comparisons:
        return
    parts = ("executionInputs", "executionOutputs")
    names = {str(one.get("name")) for part in parts for one in (*evidence.agents(part), *evidence.tools(part))}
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
            fix = "Case and spaces count." if one.key in names else "The script has changed the name's case or spaces."
            yield warning("near-miss", one, f"'{one.value}' matches no agent or tool, but '{one.key}' is close. {fix}")


def _is_near(comparison: Observation, names: set[str]) -> bool:
    name, literal = comparison.key, comparison.value
    if comparison.kind == "within":
        words = words_of(name)
        begins_at_a_word = any("".join(words[start:]).startswith(folded(literal)) for start in range(len(words)))
        is_fragment = len(folded(literal)) >= _MIN_FRAGMENT and begins_at_a_word
        return (is_fragment or nearly_equal(literal, name)) and not any(literal in other for other in names)
    # A literal that is a real name is right, unless the script changed the case of that very name.
    is_another_name = any(folded(other) == folded(literal) != folded(name) for other in names)
    return nearly_equal(literal, name) and not is_another_name and not {literal, name} <= names
