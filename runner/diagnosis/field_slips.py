"""The slips with a record's fields that only a run shows. Lint finds those that the code alone makes plain."""

from collections.abc import Iterator

from ..lint.field_objects import misread_flags
from ..results.warning import ScriptWarning
from .evidence import Evidence, shortened, warning


def fields_as_objects(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`field-object`: a comparison that failed only because a field is an object. Once for each line."""
    for one in {(one.file, one.line): one for one in reversed(evidence.of("field"))}.values():
        value = shortened(one.value)
        found = (
            f"Both fields hold '{value}', but they are two objects, so here they aren't equal."
            if one.key == "fields"
            else f"The field holds '{value}', but it is an object, so it isn't found equal to that."
        )
        yield warning("field-object", one, f"{found} Write String(field), or use getValue.")


def flags_as_words(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`field-object`: what `getValue` gives for a true/false field is taken for a boolean, or for its word."""
    for read in {(one.file, one.line, one.key): one for one in evidence.of("flag")}.values():
        index = evidence.index(read)
        calls = [index.tree.call_of(node) for node in index.reads_at("getValue", read.line)]
        for call, message in misread_flags(index.tree, read.key):
            if call in calls:
                yield warning("field-object", read, message)
