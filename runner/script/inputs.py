"""The inputs that a script reads."""

from .source import Script
from .syntax import children, key_of, part, string_value, text_of, walk


def inputs_read(script: Script) -> list[str]:
    """The keys that a script reads from `currentInputs`, directly, through another name or by destructuring."""
    syntax = script.syntax
    holders = {"currentInputs"}
    keys: list[str | None] = []
    for call in syntax.find("call_expression"):  # (function (inputs, context) {...})(currentInputs, context)
        function = next((node for node in walk(part(call, "function")) if node.type == "formal_parameters"), None)
        pairs = zip(children(function), children(part(call, "arguments")), strict=False)
        holders |= {text_of(parameter) for parameter, argument in pairs if text_of(argument) == "currentInputs"}
    for declarator in syntax.find("variable_declarator"):
        name = part(declarator, "name")
        if text_of(part(declarator, "value")).split("||")[0].strip() in holders:
            holders.add(text_of(name))
            for item in children(name) if name.type == "object_pattern" else ():
                key = item.child_by_field_name("key") or part(item, "left")
                keys.append(string_value(key) or text_of(key) if item.type != "rest_pattern" else None)
    for node in syntax.find("member_expression", "subscript_expression"):
        is_called = node.parent is not None and node.parent.child_by_field_name("function") == node
        if text_of(part(node, "object")) in holders and not is_called:
            keys.append(key_of(node))
    return list(dict.fromkeys(filter(None, keys)))
