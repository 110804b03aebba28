"""Lets the watch probe see both sides of whatever a script compares or looks up."""

from .syntax import (
    EQUALITIES,
    SEARCHES,
    Edits,
    Node,
    ancestors,
    children,
    key_of,
    operator_of,
    part,
    string_value,
    text_of,
)


def watch_comparisons(edits: Edits) -> None:
    """Hooks each pair of operands. The one that is evaluated first is kept under the pair's number."""
    syntax = edits.syntax

    def pair(first: Node, seconds: list[Node], hook: str) -> None:
        edits.hook(first, "keep", str(first.end_byte))
        for second in seconds:
            edits.hook(second, hook, str(first.end_byte))

    for node in syntax.find("binary_expression"):
        if operator_of(node) in EQUALITIES:
            pair(part(node, "left"), [part(node, "right")], "compare")
    for node in syntax.find("switch_statement"):
        cases = [part(case, "value") for case in children(part(node, "body")) if case.type == "switch_case"]
        for subject in children(part(node, "value")):
            pair(subject, cases, "compare")
    for node in syntax.find("call_expression"):
        method, arguments = part(node, "function"), children(part(node, "arguments"))[:1]
        is_search = key_of(method) in SEARCHES and part(node, "arguments").type == "arguments"
        if is_search and arguments and arguments[0].type != "spread_element" and _can_wrap(part(method, "object")):
            pair(part(method, "object"), arguments, "search")
    for node in syntax.find("subscript_expression"):
        index = part(node, "index")
        if index.type != "number" and string_value(index) is None and _can_wrap(part(node, "object")):
            pair(part(node, "object"), [index], "search")


def _can_wrap(receiver: Node) -> bool:
    """A call around the receiver would end a `?.` chain early, or become the thing that `new` constructs."""
    is_constructed = any(
        outer.type == "new_expression" and part(outer, "constructor").start_byte == receiver.start_byte
        for outer in ancestors(receiver)
    )
    return receiver.type != "super" and "?." not in text_of(receiver) and not is_constructed
