"""A record's field used as if it were its value. `record.number` is a GlideElement: an object."""

from collections.abc import Iterator

from ..results.warning import ScriptWarning
from ..script.scopes import LOOPS, MEMBERS, arguments
from ..script.syntax import Node, children, operator_of, part, unwrapped
from .subject import Subject
from .values import Values, quoted_code

_MAY_BE_A_FIELD = ("identifier", *MEMBERS)
_PLAIN = ("string", "number", "boolean")


def fields_used_as_values(subject: Subject) -> Iterator[ScriptWarning]:
    """Every place where a field is compared, searched for or kept as an object."""
    values = subject.values
    for node, outcome in _needing_a_value(values):
        if node.type in _MAY_BE_A_FIELD and values.kinds(node) == {"GlideElement"}:
            name = quoted_code(node)
            message = f"{name} is an object, so {outcome}. Write String({name}), or use getValue."
            yield subject.warning("field-object", node, message)


def _needing_a_value(values: Values) -> Iterator[tuple[Node, str]]:
    tree = values.tree
    for node in tree.find("binary_expression"):
        if (operator := operator_of(node)) in ("===", "!=="):
            sides = [unwrapped(side) for side in children(node)]
            if any(side.type in _MAY_BE_A_FIELD for side in sides) and any(values.kind(s) in _PLAIN for s in sides):
                yield from ((side, f"{operator} is always {str(operator == '!==').lower()}") for side in sides)
    for node in tree.find("switch_statement"):
        yield unwrapped(part(node, "value")), "no case matches"
    for node in (*tree.members.get("indexOf", []), *tree.members.get("includes", [])):
        if values.kind(part(node, "object")) == "array":
            yield from ((given, "it is never found") for given in arguments(tree.call_of(node))[:1])
    for node in tree.members.get("push", []):
        if any(scope.type in LOOPS for scope in tree.scopes(node)):
            yield from ((given, "it changes as the record moves on") for given in arguments(tree.call_of(node)))
