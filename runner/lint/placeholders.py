"""A placeholder from an example, such as `<your id>`, that was never filled in."""

import re

from ..results.warning import ScriptWarning
from .rhino_syntax import without_text
from .subject import Subject

_PLACEHOLDER = re.compile(rb"(?:[=(\[,:?+&|]|\breturn)\s*(<([A-Za-z][\w.-]*)[\w .'-]*>)")


def placeholders(subject: Subject, error_line: int) -> list[ScriptWarning]:
    """Every placeholder, if one is what stopped the engine on that line; otherwise none. XML has a closing tag."""
    code = without_text(subject.script.syntax)
    warnings = []
    for match in _PLACEHOLDER.finditer(code):
        if b"</" + match[2] not in subject.script.syntax.data:
            message = f"{match[1].decode()} is a placeholder that was left in. Write the real value in its place."
            warnings.append(subject.warning("syntax", match.start(1), message))
    return warnings if any(warning.line == error_line for warning in warnings) else []
