"""Lets the watch probe see both sides of whatever a script compares or looks up, and the copies that it makes."""

from collections.abc import Iterator

from ..syntax import EQUALITIES, SEARCHES, Edits, Node, Syntax, ancestors, children, key_of, operator_of, part, text_of

_MATCHES = ("test", "exec", "match", "search")

_Pair = tuple[Node, list[Node], str]
"""An operand, those that are evaluated after it, and the hook that sees each of them beside it."""


def add_watch_hooks(edits: Edits) -> None:
    """Hooks each pair of operands. The one that is evaluated first is kept under the pair's number."""
    syntax = edits.syntax
    for first, seconds, hook in (*_comparisons(syntax), *_searches(syntax), *_copies(syntax)):
        edits.hook(first, "keep", str(first.end_byte))
        for second in seconds:
            edits.hook(second, hook, str(first.end_byte))


def _comparisons(syntax: Syntax) -> Iterator[_Pair]:
    for node in syntax.find("binary_expression"):
        left, operator, right = part(node, "left"), operator_of(node), part(node, "right")
        if operator in EQUALITIES:
            literals = {"true", "false"} | ({"number", "string"} if len(operator) == 3 else set())
            yield left, [right], "compare" if literals.isdisjoint([left.type, right.type]) else "compareTypes"
        elif operator == "in" and left.type != "private_property_identifier":
            yield left, [right], "searchFor"
    for node in syntax.find("switch_statement"):
        cases = [part(case, "value") for case in children(part(node, "body")) if case.type == "switch_case"]
        yield from ((subject, cases, "compareTypes") for subject in children(part(node, "value")))


def _searches(syntax: Syntax) -> Iterator[_Pair]:
    for node in syntax.find("call_expression"):
        method, arguments = part(node, "function"), children(part(node, "arguments"))[:2]
        if part(node, "arguments").type != "arguments" or any(one.type == "spread_element" for one in arguments):
            continue
        if key_of(method) in ("contains", "indexOf") and len(arguments) == 2:  # As ArrayUtil's take a list.
            yield arguments[0], arguments[1:], "search"
        elif key_of(method) in (*SEARCHES, "get") and arguments and _can_wrap_object(method):
            yield part(method, "object"), arguments[:1], "search"
        elif key_of(method) in _MATCHES and arguments and _can_wrap_object(method):
            yield part(method, "object"), arguments[:1], "match"
    for node in syntax.find("subscript_expression"):
        if part(node, "index").type != "number" and _can_wrap_object(node):
            yield part(node, "object"), [part(node, "index")], "search"


def _copies(syntax: Syntax) -> Iterator[_Pair]:
    for node in syntax.find("object"):
        for spread in [child for child in children(node) if child.type == "spread_element"][:1]:
            yield from ((original, [node], "copy") for original in children(spread))


def _can_wrap_object(access: Node) -> bool:
    """A call around the object would end a `?.` chain early, or become the thing that `new` constructs."""
    receiver = part(access, "object")
    is_constructed = any(
        outer.type == "new_expression" and part(outer, "constructor").start_byte == receiver.start_byte
        for outer in ancestors(receiver)
    )
    ends_a_chain = "?." in text_of(receiver) and not access.child_by_field_name("optional_chain")
    return receiver.type != "super" and not ends_a_chain and not is_constructed
