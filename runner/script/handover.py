"""How a script hands over its result.

This is read from the syntax tree, never from the completion value: the documented preamble alone completes as the
parser's output, which is no result.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .scopes import callee, parameters, tree_of
from .syntax import FUNCTIONS, HOOKS, Edits, Node, Syntax, children, key_of, operator_of, part, text_of, unwrapped

_PROVIDED = ("currentInputs", "context", "output", "gs", "console")
_RESULT_NAME = re.compile(r"score|result|response|output|answer|verdict", re.IGNORECASE)
_LIST_CHANGES = ("push", "unshift", "pop", "shift")
_DECLARATIONS = (*FUNCTIONS, "class_declaration", "variable_declaration", "lexical_declaration", "empty_statement")


@dataclass(frozen=True, kw_only=True)
class Handover:
    """The places from which a script's result can come."""

    returns: bool
    """It has a `return` outside any function."""
    last: Node | None
    """The expression that ends the script, declarations aside."""
    endings: list[Node]
    """Expressions that count only if they look like a result: in a closing `if` or `try`, or run for their effect."""
    displaced: bool = False
    """The template's call is there, but another statement follows it and takes its place."""
    entry: Node | None
    """The main function, where the script declares it and never calls it."""
    entry_name: str = ""
    """The name of `entry`. Empty where that function is the script's last expression."""


def handover_of(syntax: Syntax) -> Handover:
    """Where the script's result can come from."""
    statements = [node for node in children(syntax.root) if node.type not in (*_DECLARATIONS, "hash_bang_line")]
    if statements and is_strict(syntax):
        del statements[0]
    expressions = [children(node)[0] for node in statements if node.type == "expression_statement" and children(node)]
    ends_plainly = bool(expressions) and statements[-1].type == "expression_statement"
    last = expressions[-1] if ends_plainly and not _is_for_effect(expressions[-1]) else None
    # An assignment before a closing `if` or loop may be stale by the end.
    earlier = [] if ends_plainly else [one for one in expressions[-1:] if not _is_assignment(one)]
    endings = [] if last else [*earlier, *_endings(statements[-1:])]
    displaced = any(_calls_function_in_place(one) and b"return" in (one.text or b"") for one in expressions[:-1])
    returns = any(tree_of(syntax).function(node) == syntax.root for node in syntax.find("return_statement"))
    if last and unwrapped(last).type in FUNCTIONS:
        return Handover(returns=returns, last=last, endings=[], entry=unwrapped(last))
    name, entry = _uncalled_entry(syntax, has_other_result=returns or bool(last and _calls_function_in_place(last)))
    return Handover(returns=returns, last=last, endings=endings, displaced=displaced, entry=entry, entry_name=name)


def is_strict(syntax: Syntax) -> bool:
    """Whether the script opens with 'use strict'."""
    return any(text_of(node).rstrip("; ")[1:-1] == "use strict" for node in children(syntax.root)[:1])


def capture_result(edits: Edits, handover: Handover) -> None:
    """Edits the script to leave its result on the hooks. `enclose` finishes the job."""
    if handover.last:
        edits.wrap(handover.last, f" {HOOKS}.last = (", ")")
    for ending in handover.endings:
        edits.hook(ending, "ending().candidate")


def enclose(syntax: Syntax, handover: Handover) -> tuple[str, str]:
    """The code to put on the lines before and after the script."""
    after = f";{HOOKS}.output = output;"
    if handover.entry and handover.entry_name:
        has_result = f"{HOOKS}.ending().isResult({HOOKS}.last)"
        after = f";if (!{has_result}) {HOOKS}.last = {handover.entry_name}({_arguments(handover.entry)}){after}"
    elif handover.entry:
        after = f";{HOOKS}.last = (0, {HOOKS}.last)({_arguments(handover.entry)}){after}"
    if not handover.returns:
        return "", after
    # As parameters, the provided names survive `var output = output || {}`, as they would at the top level.
    redeclared = {
        text_of(one.name) for one in tree_of(syntax).bindings if one.scope == syntax.root and one.kind == "var"
    }
    names = ", ".join(name for name in _PROVIDED if name in redeclared)
    return f"{HOOKS}.returned = (function ({names}) {{", f"{after}}}).call(this, {names});"


def _endings(statements: list[Node]) -> Iterator[Node]:
    for node in statements:
        if node.type == "expression_statement":
            yield from children(node)[:1]
        elif node.type in ("statement_block", "else_clause", "catch_clause"):
            yield from _endings(children(node)[-1:])
        elif node.type in ("if_statement", "try_statement"):
            yield from _endings(children(node))


def _is_assignment(expression: Node) -> bool:
    return unwrapped(expression).type in ("assignment_expression", "augmented_assignment_expression")


def _is_for_effect(expression: Node) -> bool:
    """Whether its value is an accident, as the new length is of `names.push(name)`."""
    node = unwrapped(expression)
    if _is_assignment(node):
        return not _RESULT_NAME.search(text_of(part(node, "left")))
    if node.type == "unary_expression":
        return operator_of(node) == "delete" or _calls_function_in_place(part(node, "argument"))
    return node.type == "update_expression" or key_of(part(node, "function")) in _LIST_CHANGES


def _calls_function_in_place(expression: Node) -> bool:
    call = unwrapped(expression)
    return call.type == "call_expression" and callee(call).type in FUNCTIONS


def _uncalled_entry(syntax: Syntax, *, has_other_result: bool) -> tuple[str, Node | None]:
    functions = [
        (text_of(binding.name), value, binding.references)
        for binding in tree_of(syntax).bindings
        for value in map(unwrapped, binding.writes[:1])
        if binding.scope == syntax.root and value.type in FUNCTIONS
    ]
    declared = {name: function for name, function, _ in functions}
    uncalled = [name for name, _, references in functions if not references]
    # A helper that happens to be unused is not the metric: its result would be a wrong score.
    main = [name for name in uncalled if name == "runScript"] or [
        name for name in uncalled if {"currentInputs", "context"} & set(_parameters(declared[name]))
    ]
    if not main and not any(node.type not in _DECLARATIONS for node in children(syntax.root)[is_strict(syntax) :]):
        main = [name for name in uncalled if len(_parameters(declared[name])) != 1 or _takes_context(declared[name])]
    elif not main:
        main = [name for name in uncalled if not _parameters(declared[name]) and len(declared) == 1]
    return (main[0], declared[main[0]]) if len(main) == 1 and not has_other_result else ("", None)


def _parameters(function: Node) -> list[str]:
    return [text_of(node) for node in parameters(function)]


def _arguments(function: Node) -> str:
    """The template's two arguments, in the order that the function's own parameter names ask for."""
    return "context, currentInputs" if _takes_context(function) else "currentInputs, context"


def _takes_context(function: Node) -> bool:
    """Whether its first parameter is the context, by name or by use."""
    first = next(iter(_parameters(function)), None)
    return bool(first and (first == "context" or re.search(rf"\b{re.escape(first)}\[.Agentic", text_of(function))))
