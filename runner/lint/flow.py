"""Where an expression's value goes, as far as the tree shows."""

from ..script.flow import follow_value
from ..script.scopes import Tree, callee
from ..script.syntax import FUNCTIONS, Node, children, key_of, operator_of, part, string_value, unwrapped

_TEST_A_CALLBACK = ("filter", "some", "every", "find", "findIndex")
_KEEP_THE_TEXT = ("toString", "trim", "toLowerCase")


def final_uses_of(tree: Tree, value: Node) -> list[Node]:
    """The expressions at which a value is finally used, past variables, defaults and conversions to text."""
    return list(follow_value(tree, value, _onward))


def is_tested(tree: Tree, node: Node) -> bool:
    """Whether only the truth of an expression counts where it stands."""
    user = tree.user(node)
    if user.type == "return_statement" or (user.type == "arrow_function" and tree.is_part(node, "body")):
        return _is_a_test(tree, tree.function(node))
    if user.type == "arguments":
        return tree.path(callee(tree.user(user))) == "Boolean"
    return operator_of(user) in ("!", "&&") or tree.is_part(node, "condition")


def other_operand(tree: Tree, node: Node) -> Node | None:
    """The other side of the binary expression in which an expression stands."""
    user = tree.user(node)
    if user.type != "binary_expression":
        return None
    return unwrapped(part(user, "right" if tree.is_part(node, "left") else "left"))


def _onward(tree: Tree, node: Node) -> list[Node] | None:
    """The expressions that next hold the same value; None where it is used here."""
    user, other = tree.user(node), other_operand(tree, node)
    if user.type in ("variable_declarator", "assignment_expression") and tree.is_part(node, "value", "right"):
        binding = tree.binding(children(user)[0])
        return [name for name in binding.references if name not in binding.assignments] if binding else None
    if operator_of(user) in ("||", "??") or (operator_of(user) == "&&" and tree.is_part(node, "right")):
        return [user]
    if operator_of(user) == "+" and other and string_value(other) == "":
        return [user]
    if user.type == "arguments" and tree.path(callee(tree.user(user))) == "String":
        return [tree.user(user)]
    if key_of(user) in _KEEP_THE_TEXT and (call := tree.call_of(user)):
        return [call]
    return None


def _is_a_test(tree: Tree, function: Node) -> bool:
    """Whether a function is handed straight to a method such as `filter`."""
    given_in = tree.user(function)
    is_argument = function.type in FUNCTIONS and given_in.type == "arguments"
    return is_argument and key_of(callee(tree.user(given_in))) in _TEST_A_CALLBACK
