"""Finds the name that a script called, where the engine says only "not a function"."""

from functools import lru_cache

from .scopes import callee
from .source import Script
from .syntax import FUNCTIONS, ancestors, code_of, part

_MAX_NAME = 60


@lru_cache(maxsize=64)
def callees_at(script: Script, line: int, column: int) -> list[str]:
    """What may have been called, innermost first. The engine points at a call's name, or into its arguments."""
    syntax = script.syntax
    offset = syntax.line_starts[line - 1] + len(script.line(line)[: column - 1].encode("utf-8", "replace"))
    names = []
    for node in ancestors(syntax.root.descendant_for_byte_range(offset, offset + 1) or syntax.root):
        if node.type in FUNCTIONS and part(node, "body").start_byte <= offset:
            break
        if node.type in ("call_expression", "new_expression"):
            name, last_word = code_of(callee(node)), part(callee(node), "property")
            if node.type == "new_expression" or offset >= last_word.start_byte:
                names.append(name if len(name) <= _MAX_NAME and "\n" not in name else code_of(last_word)[:_MAX_NAME])
    return names
