"""The settings' validator is the one that pydantic itself would make."""

import dataclasses
from typing import get_args

import pytest
from pydantic import ConfigDict, TypeAdapter, ValidationError

from metricrig.settings.model import Settings
from metricrig.settings.places import types_by_key
from metricrig.settings.validator import validator_of

SCALARS = [None, True, 0, 1, 0.5, 300, float("inf"), "", "1", "true", "text", "object", "string", "snapshot"]
VALUES = [*SCALARS, [], {}, ["text"], [1, None], [{}], {"a": 1}, {"a": {}}, {"a": [{}]}, {"equals": 1}, {"name": 2}]
REQUIRED = {
    "Case": {"name": "n", "expect": "snapshot", "execution": "e"},
    "IndicatorSettings": {"name": "n"},
    "RestAnswer": {"url": "u"},
    "RestMessage": {"url": "u"},
}


def classes_in(kind):
    if dataclasses.is_dataclass(kind):
        yield kind
    for inner in [*types_by_key(kind).values(), *get_args(kind)]:
        yield from classes_in(inner)


def outcome(validator, data):
    try:
        return repr(validator.validate_python([data]))
    except ValidationError as failure:
        return [(error["type"], error["msg"], error["input"], len(error["loc"])) for error in failure.errors()]


@pytest.mark.parametrize("kind", dict.fromkeys(classes_in(Settings)))
def test_every_key_takes_and_refuses_what_pydantic_does(kind):
    config = ConfigDict(
        extra="forbid", alias_generator=lambda name: name.rstrip("_"), allow_inf_nan=False, coerce_numbers_to_str=True
    )
    pydantics = TypeAdapter(list[kind], config=config)
    for key in [*types_by_key(kind), "unknown", "as_"]:
        for value in VALUES:
            data = REQUIRED.get(kind.__name__, {}) | {key: value}
            assert outcome(validator_of(list[kind]), data) == outcome(pydantics, data), data
