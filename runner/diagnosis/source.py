"""What a script's text says about a read: whether its author spelt the key, and allowed for its absence."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from ..analysis.script import Script
from ..analysis.syntax import (
    Node,
    Syntax,
    ancestors,
    children,
    key_of,
    operator_of,
    part,
    string_value,
    text_of,
    unwrapped,
)


class Source:
    """One script, indexed for those questions."""

    def __init__(self, script: Script) -> None:
        self._syntax = syntax = Syntax(script.text)
        self._reads: dict[str, list[Node]] = {}
        for node in syntax.find("member_expression", "subscript_expression"):
            if (key := key_of(node)) is not None:
                self._reads.setdefault(key, []).append(node)
        self._destructured: dict[str, list[int]] = {}
        for node in syntax.find("shorthand_property_identifier_pattern", "pair_pattern"):
            self._destructured.setdefault(text_of(part(node, "key")), []).append(syntax.line(node))
        self.strings = {text for node in syntax.find("string", "template_string") if (text := string_value(node))}
        self._type_tested = {
            text_of(unwrapped(part(node, "argument")))
            for node in syntax.find("unary_expression")
            if operator_of(node) == "typeof"
        }
        self._assignments = {
            (text_of(part(node, "left")), text_of(part(node, "right"))) for node in syntax.find("assignment_expression")
        }

    def spells(self, word: str) -> bool:
        """Whether the word stands in the code, as a name or a string, rather than coming from the data."""
        return word in self.strings or word in self._syntax.names

    def line_of(self, key: str, reported: int) -> int:
        """The line of a read. For a destructuring, the engine reports that of some code before it."""
        later = [line for line in self._destructured.get(key, ()) if line >= reported]
        return later[0] if later and not self._reads_at(key, reported) else reported

    def quotes_key(self, key: str, line: int) -> bool:
        """Whether the read is written `x['key']`."""
        return any(node.type == "subscript_expression" for node in self._reads_at(key, line))

    def tests_type(self, key: str, line: int) -> bool:
        """Whether the script asks for the `typeof` the thing that it reads this key from."""
        return any(text_of(part(node, "object")) in self._type_tested for node in self._reads_at(key, line))

    def falls_back(self, key: str, line: int, real_keys: Collection[str] = ()) -> bool:
        """Whether the read is one of several tries, beside the object itself or one of its real keys.

        That covers `x.key || x`, `x.key || x.real`, `x.key ? x.key : x.real` and `if (x.key) x = x.key`. A constant
        default, as in `x.key || {}`, is no such try: it is how a misspelt key goes unnoticed.
        """
        for node in self._reads_at(key, line):
            owner = text_of(part(node, "object"))
            if (owner, text_of(node)) in self._assignments:
                return True
            for other in _alternatives(node):
                if text_of(other) == owner or any(
                    key_of(step) in real_keys and text_of(part(step, "object")) == owner for step in _chain(other)
                ):
                    return True
        return False

    def _reads_at(self, key: str, line: int) -> list[Node]:
        """The engine's line is that of the start of a chain, or of the key itself."""
        return [node for node in self._reads.get(key, ()) if node.start_point.row < line <= node.end_point.row + 1]


@lru_cache(maxsize=32)
def source_of(script: Script) -> Source:
    """The script's index."""
    return Source(script)


def _alternatives(read: Node) -> Iterator[Node]:
    """The values that can stand in for a read."""
    for outer in ancestors(read):
        if outer.type == "ternary_expression":
            arms = [unwrapped(part(outer, name)) for name in ("consequence", "alternative")]
            if any(text_of(read) in text_of(arm) for arm in arms):
                yield from (operand for arm in arms for operand in _operands(arm))
        elif operator_of(outer) in ("||", "??"):
            yield from _operands(outer)
        elif outer.type not in ("parenthesized_expression", "binary_expression", "unary_expression"):
            return


def _operands(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = unwrapped(pending.pop())
        if operator_of(node) in ("||", "??"):
            pending += [part(node, "left"), part(node, "right")]
        elif operator_of(node) == "&&":
            pending.append(part(node, "right"))
        elif node.type == "call_expression" and text_of(part(node, "function")) in ("String", "JSON.stringify"):
            pending += children(part(node, "arguments"))[:1]
        else:
            yield node


def _chain(node: Node) -> Iterator[Node]:
    """`a.b.c`, then `a.b`."""
    while node.type in ("member_expression", "subscript_expression"):
        yield node
        node = part(node, "object")
