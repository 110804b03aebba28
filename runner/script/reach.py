"""What it means to reach a place in a script: the statement to run there, or the branch to take."""

from collections.abc import Iterator
from typing import NamedTuple

from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.common.phrases import clipped

from .expressions import LOGICAL
from .rewrites.coverage import points_of
from .source import Script
from .syntax import FUNCTIONS, Node, Syntax, children, part, quoted_code, text_of

_QUOTE = 30


class Reach(NamedTuple):
    """The coverage point that runs just when a place is reached."""

    script: Script
    """The script to count in. An empty block has been given a statement, as it has no point of its own."""
    point: int
    text: str
    """What the executions that reach the place do, such as "take the else on line 7"."""


class _Way(NamedTuple):
    """Code that runs under a condition of its own."""

    start: int
    """Where its first word or sign is."""
    code: Node
    text: str
    is_inline: bool = False
    """Whether it counts only if the cursor is in it, or nothing else begins on its line."""


def reach_at(script: Script, line: int, column: int = 1) -> Reach:
    """What a cursor means: the branch that it is in, else what begins last on its line, else what is around it.

    Raises:
        MetricrigError: The line is in no statement.
    """
    syntax, entries = script.syntax, _entries(script.syntax)
    if not 0 < line <= len(syntax.line_starts):
        raise MetricrigError(f"The script has no line {line}.")
    source, start = script.text.split("\n")[line - 1], syntax.line_starts[line - 1]
    cursor = start + len(source[: column - 1].encode("utf-8", "replace"))
    margin = start + len(source) - len(source.lstrip())
    branches = list(_branches(syntax))
    own = (point for point in points_of(syntax) if not point.branch and point.line == line)
    statements = [_Way(point.start, _node_at(syntax, point.start, point.end), "") for point in own]
    on_line = [way for way in branches if syntax.position(way.start)[0] == line]
    ways = (
        [way for way in on_line if way.start <= cursor <= way.code.end_byte]
        or [*(way for way in on_line if not way.is_inline), *statements]
        or on_line
    )
    if ways:
        way = max(ways, key=lambda way: way.start)
    elif around := _around(syntax, margin, entries):
        way = _Way(margin, around, "")
    else:
        raise MetricrigError(f"Line {line} is in no statement.")
    text = f"{way.text} on line {line}" if way.text else f"reach line {line}"
    for node in [way.code, *children(way.code)]:
        if node.start_byte in entries:
            return Reach(script, entries[node.start_byte], text)
    end = way.code.end_byte - 1
    filled = script.with_text((syntax.data[:end] + b";void 0;" + syntax.data[end:]).decode())
    if end + 1 not in (entries := _entries(filled.syntax)):
        raise MetricrigError(f"Line {line} is in no statement.")
    return Reach(filled, entries[end + 1], text)


def _entries(syntax: Syntax) -> dict[int, int]:
    """The number of the point that leads into each offset."""
    return {point.entry: number for number, point in enumerate(points_of(syntax)) if point.entry is not None}


def _node_at(syntax: Syntax, start: int, end: int) -> Node:
    return syntax.root.named_descendant_for_byte_range(start, end) or syntax.root


def _branches(syntax: Syntax) -> Iterator[_Way]:
    for statement in syntax.find("if_statement"):
        if "\n" not in text_of(node := part(statement, "consequence")):  # An `else` may follow on its line.
            text = "take the if" if syntax.line(node) == syntax.line(statement) else ""
            yield _Way(node.start_byte, node, text, is_inline=True)
    for node in syntax.find("else_clause"):
        chained = next((inner for inner in children(node) if inner.type == "if_statement"), None)
        if chained:  # It stands for what it leads to, as a `case` does. The second way is to outrank the `if` itself.
            yield _Way(node.start_byte, part(chained, "consequence"), "take the else if")
            yield _Way(part(chained, "condition").start_byte, part(chained, "consequence"), "take the else if")
        else:
            yield _Way(node.start_byte, node, "take the else")
    for node in syntax.find("switch_case", "switch_default"):
        yield _Way(node.start_byte, node, f"enter the {text_of(node.children[0])}")
    for node in syntax.find("catch_clause", "finally_clause"):
        yield _Way(node.start_byte, part(node, "body"), f"enter the {text_of(node.children[0])}")
    for node in syntax.find(*FUNCTIONS):
        is_inline = node.type in ("function_expression", "generator_function", "arrow_function")
        is_member = node.parent is not None and node.parent.type in ("pair", "assignment_expression")
        yield _Way(node.start_byte, part(node, "body"), "call the function", is_inline and not is_member)
    for node in syntax.find("ternary_expression"):
        signs = [child for child in node.children if child.type in ("?", ":")]
        for sign, side in zip(signs, (part(node, "consequence"), part(node, "alternative")), strict=False):
            start = sign.start_byte if syntax.line(sign) == syntax.line(side) else side.start_byte
            yield _Way(start, side, f"take {sign.type} {_quoted(side)}", is_inline=True)
    for node in syntax.operations("binary_expression", *LOGICAL):
        left, right = part(node, "left"), part(node, "right")
        if syntax.position(left.end_byte)[0] < syntax.line(right):
            yield _Way(right.start_byte, right, "", is_inline=True)


def _around(syntax: Syntax, offset: int, entries: dict[int, int]) -> Node | None:
    """The innermost code around an offset that is counted. Between statements it is the next, or else the last."""
    node: Node | None = _node_at(syntax, offset, offset)
    while node and node.type != "program":
        if node.type in ("statement_block", "switch_case", "switch_default", "switch_body"):
            counted = [inner for inner in children(node) if inner.start_byte in entries]
            return next((inner for inner in counted if inner.end_byte > offset), counted[-1] if counted else node)
        if node.start_byte in entries:
            return node
        node = node.parent
    return None


def _quoted(node: Node) -> str:
    return clipped(quoted_code(node), _QUOTE)
