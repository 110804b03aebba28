"""Checks a settings file, and words each mistake for its line."""

import dataclasses
import json
import typing
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from metricrig.parser.common.errors import FileError, did_you_mean, nearest

from ..results.warning import CODES
from .cases import Case
from .model import Settings, listed, problem_with
from .yaml_file import Location, YamlFile

_WANTED = {
    "string": "text",
    "float": "a number",
    "finite": "a finite number",
    "int": "a whole number",
    "bool": "true or false",
    "list": "a list",
    "tuple": "a list",
    "dict": "a mapping",
    "dataclass": "a mapping",
}


@cache
def _adapter(*, documented: bool = False) -> TypeAdapter[list[Settings]]:
    # A list, since pydantic takes no configuration for a bare dataclass.
    config = ConfigDict(
        extra="forbid",
        alias_generator=lambda name: name.rstrip("_"),
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=documented,
    )
    return TypeAdapter(list[Settings], config=config)


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a settings file."""
    definitions = _adapter(documented=True).json_schema()["$defs"]
    for definition in definitions.values():
        definition["additionalProperties"] = False  # Before 2.14, pydantic leaves this out for a plain dataclass.
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **definitions.pop("Settings"),
        "$defs": definitions,
    }


def validate(document: YamlFile) -> tuple[Settings, dict[int, Case], list[FileError]]:
    """The settings that are sound, the sound cases by their place in the file, and every mistake in the rest."""
    data = {} if document.data is None else document.data
    if not isinstance(data, dict):
        raise document.error((), "should be a mapping of settings, such as `pass_at: 1` and `cases:`")
    data = {key: value for key, value in data.items() if value is not None or key not in _keys_at(())}
    errors: list[FileError] = []
    places = list(range(len(data["cases"]))) if isinstance(data.get("cases"), list) else []
    try:
        (settings,) = _adapter().validate_python([data])
    except ValidationError as failure:
        errors += _worded(document, failure.errors())
        unsound = {error["loc"][1:3] for error in failure.errors()}
        places = [place for place in places if ("cases", place) not in unsound]
        sound = {key: value for key, value in data.items() if key not in {keys[0] for keys in unsound if keys}}
        (settings,) = _adapter().validate_python([{**sound, "cases": [data["cases"][place] for place in places]}])
    cases = dict(zip(places, settings.cases, strict=True))
    errors += _conflicts(document, settings, cases)
    return settings, cases, errors


def _conflicts(document: YamlFile, settings: Settings, cases: dict[int, Case]) -> Iterator[FileError]:
    for key in document.data or ():
        if problem := problem_with(key, getattr(settings, key, None)):
            yield document.error((key,), f"`{key}` {problem}.")
    if settings.pass_at is not None and any(one.pass_at is not None for one in settings.indicators):
        yield document.error(("pass_at",), "give `pass_at` here or under `indicators`, not both.")
    yield from _unknown_codes(document, ("allow",), listed(settings.allow))
    first_of_name: dict[str, int] = {}
    for place, case in cases.items():
        yield from _unknown_codes(document, ("cases", place, "expect", "warnings"), case.expected_warnings or [])
        if first_of_name.setdefault(case.name, place) != place:
            yield document.error(("cases", place, "name"), f"another case is already named '{case.name}'.")


def _unknown_codes(document: YamlFile, location: Location, codes: list[str]) -> Iterator[FileError]:
    for code in (code for code in codes if code not in CODES):
        yield document.error(location, f"no warning has the code '{code}'.{did_you_mean(code, CODES)}")


def _worded(document: YamlFile, errors: list[ErrorDetails]) -> Iterator[FileError]:
    found: dict[Location, list[ErrorDetails]] = defaultdict(list)
    for error in errors:
        found[_location(document, error)].append(error)
    unknown = [location for location, here in found.items() if here[0]["type"] == "unexpected_keyword_argument"]
    for location in unknown:  # A misspelt key already explains the one that is missing.
        found.pop((*location[:-1], nearest(str(location[-1]), _keys_at(location[:-1])) or ""), None)
    for location, here in found.items():
        # Every branch of a union complains. The branch that got furthest into the value is the one that was meant.
        specific = [
            error for error in here if error["type"] in ("value_error", "missing", "unexpected_keyword_argument")
        ]
        if specific:
            yield from (document.error(location, _sentence(location, error)) for error in specific)
        elif not any(other != location and other[: len(location)] == location for other in found):
            yield document.error(location, _wrong_type(location, here))


def _location(document: YamlFile, error: ErrorDetails) -> Location:
    """The error's place in the file, without the names that pydantic gives to a union's branches."""
    location: Location = ()
    for step in error["loc"][1:]:
        if (*location, step) in document.lines:
            location = (*location, step)
    return (*location, error["loc"][-1]) if error["type"] == "missing" else location


def _sentence(location: Location, error: ErrorDetails) -> str:
    if error["type"] == "missing":
        return f"{_name(location[:-1])} has no `{location[-1]}`."
    if error["type"] == "value_error":
        return f"{_name(location)} {str(error['ctx']['error']).rstrip('.')}."
    keys = _keys_at(location[:-1])
    if ":" in str(location[-1]):
        return f"'{location[-1]}' needs a space after its colon."
    return f"unknown key '{location[-1]}'." + (did_you_mean(str(location[-1]), keys) or f" Use: {', '.join(keys)}.")


def _wrong_type(location: Location, errors: list[ErrorDetails]) -> str:
    wanted = [
        error["ctx"]["expected"] if error["type"] == "literal_error" else _WANTED.get(error["type"].split("_")[0])
        for error in errors
    ]
    if not any(wanted):
        return f"{_name(location)}: {errors[0]['msg']}."
    given = errors[0]["input"]
    shown = "empty" if given is None else _WANTED.get(type(given).__name__) if isinstance(given, list | dict) else None
    choices = " or ".join(dict.fromkeys(filter(None, wanted)))
    return f"{_name(location)} should be {choices}, not {shown or json.dumps(given, ensure_ascii=False)[:60]}."


def _name(location: Location) -> str:
    if len(location) > 1 and isinstance(location[-1], int):
        return f"item {location[-1] + 1} of `{location[-2]}`"
    return f"`{location[-1]}`" if location else "the file"


def _keys_at(location: Location, kind: Any = Settings) -> list[str]:
    """The keys that a mapping at this place may have, within a value of this type."""
    if dataclasses.is_dataclass(kind):
        hints = {name.rstrip("_"): hint for name, hint in typing.get_type_hints(kind).items()}
        return _keys_at(location[1:], hints.get(str(location[0]))) if location else list(hints)
    if typing.get_origin(kind) not in (list, dict):
        return [key for branch in typing.get_args(kind) for key in _keys_at(location, branch)]
    holder = list if location and isinstance(location[0], int) else dict
    return _keys_at(location[1:], typing.get_args(kind)[-1]) if location and typing.get_origin(kind) is holder else []
