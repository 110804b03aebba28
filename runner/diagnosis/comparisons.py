"""Comparisons that can never be true: a name that is slightly off, or the wrong word for a status or a role."""

from collections.abc import Iterator

from ..analysis.likeness import folded, nearly_equal
from ..results.result import Notice
from ..sandbox.jobs import Observation
from .evidence import Evidence, warning

_MIN_FRAGMENT = 4
_ROLE_WORDS = {"agent": ("agent", "assistant", "ai", "bot", "model"), "user": ("user", "human", "customer")}


def status_words(evidence: Evidence) -> Iterator[Notice]:
    """`status-word`, unless the script accepts the right word as well."""
    comparisons = [one for one in evidence.of("compare") if one.path[-1:] == ("status",)]
    if any(one.value == "success" for one in comparisons):
        return
    for one in comparisons:
        if one.value.lower() in ("completed", "complete"):
            message = (
                f"The parser's status is 'success' on a good parse, never '{one.value}'. Compare it with 'success'. "
                "Whether the run completed is in payload.executionPlanDetails.state."
            )
            yield warning("status-word", one, message)


def role_words(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for a message's role, unless the script accepts the platform's word as well."""
    comparisons = [one for one in evidence.of("compare") if one.path[-1:] == ("role",)]
    accepted = {one.value for one in comparisons}
    for one in comparisons:
        for role, words in _ROLE_WORDS.items():
            if role not in accepted and folded(one.value) in words:
                yield warning("near-miss", one, f"No message has the role '{one.value}'. The platform's is '{role}'.")


def near_names(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for the names of agents and tools."""
    comparisons = [one for one in evidence.of("compare", "within") if not one.path]
    if not comparisons:
        return
    parts = ("executionInputs", "executionOutputs")
    names = {str(one.get("name")) for part in parts for one in (*evidence.agents(part), *evidence.tools(part))}
    matches = [one for one in comparisons if (one.value in one.key if one.kind == "within" else one.value == one.key)]
    matched_literals = {one.value for one in matches}
    matched_here = {(one.file, one.line, one.key) for one in matches}
    inputs = [value for value in evidence.trial.inputs().values() if isinstance(value, str)]
    for one in comparisons:
        if one.value in matched_literals or (one.file, one.line, one.key) in matched_here or not _is_near(one, names):
            continue
        if evidence.is_spelt(one.value, one) or any(one.value in text for text in inputs):
            fix = (
                "Names must match exactly." if one.key in names else "The script has changed the name's case or spaces."
            )
            yield warning("near-miss", one, f"'{one.value}' matches no agent or tool, but '{one.key}' is close. {fix}")


def _is_near(comparison: Observation, names: set[str]) -> bool:
    name, literal = comparison.key, comparison.value
    if comparison.kind == "within":
        is_fragment = len(folded(literal)) >= _MIN_FRAGMENT and folded(literal) in folded(name)
        return (is_fragment or nearly_equal(literal, name)) and not any(literal in other for other in names)
    # A literal that is a real name is right, unless the script changed the case of that very name.
    is_another_name = any(folded(other) == folded(literal) != folded(name) for other in names)
    return nearly_equal(literal, name) and not is_another_name and not {literal, name} <= names
