"""Makes `if (record.active)` follow the field's value, as on the platform.

A field is an object, and a standard engine takes every object as true. So each value that the script tests is passed
through a hook first; `truthiness.js` in `js_stdlib` is the other half.
"""

import re

from ..scopes import arguments, callee
from ..syntax import HOOKS, Edits, Node, conditions, operator_of, part, string_value, text_of, unwrapped

_NEVER_A_FIELD = ("unary_expression", "update_expression", "true", "false", "null", "number", "string")
_SAFE_TO_REPEAT = re.compile(r"""[\w$#.\[\]'"]+""")


def follow_field_values(edits: Edits) -> None:
    """Hooks every place where JavaScript turns a value into a boolean."""
    syntax = edits.syntax
    tested = list(conditions(syntax))
    tested += [part(node, "argument") for node in syntax.find("unary_expression") if operator_of(node) == "!"]
    for node in syntax.find("call_expression", "new_expression"):
        if text_of(callee(node)) == "Boolean":
            tested += [argument for argument in arguments(node)[:1] if argument.type != "spread_element"]
    binary = syntax.find("binary_expression")
    tested += [part(node, "left") for node in binary if operator_of(node) == "||"]
    for node in filter(_may_be_a_field, tested):
        edits.hook(node, "test")

    for node in binary:
        sides = (part(node, "left"), part(node, "right"))
        if operator_of(node) in ("==", "!="):
            for side, other in (sides, sides[::-1]):
                if string_value(other) in ("true", "false") and _may_be_a_field(side):
                    edits.hook(side, "asWord")

    # `a && b` gives `a` itself where that is false, so the field is held and given back.
    conjunctions = [node for node in binary if operator_of(node) == "&&" and _may_be_a_field(part(node, "left"))]
    for node in conjunctions:
        edits.hook(part(node, "left"), "hold")
    for node in conjunctions:
        edits.hook(node, "release")

    for node in syntax.find("augmented_assignment_expression"):
        target = text_of(part(node, "left"))
        if _SAFE_TO_REPEAT.fullmatch(target):
            if operator_of(node) == "||=":
                edits.wrap(node, f" {HOOKS}.test({target}) || ({target} = false, ", ")")
            elif operator_of(node) == "&&=":
                edits.wrap(node, f" {HOOKS}.release({HOOKS}.hold({target}) && (", "))")


def _may_be_a_field(node: Node) -> bool:
    node = unwrapped(node)
    if node.type == "binary_expression":
        return operator_of(node) in ("&&", "||", "??")
    return node.type not in _NEVER_A_FIELD
