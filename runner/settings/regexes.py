"""Regular expressions in settings files. They are JavaScript's, since that is what their authors know."""

import json

_SEARCH = """(text) => {
  const [pattern, subject] = JSON.parse(text);
  try { return new RegExp(pattern, 'm').test(subject); } catch (error) { return error.message; }
}"""


def matches(pattern: str, text: str) -> bool:
    """Whether the pattern matches somewhere, with `^` and `$` at each line. Raises ValueError for a bad one."""
    import quickjs

    answer = quickjs.Context().eval(_SEARCH)(json.dumps([pattern, text]))
    if isinstance(answer, str):
        raise ValueError(answer)
    return bool(answer)
