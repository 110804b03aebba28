"""Makes pydantic's validator for the settings' dataclasses.

`pydantic.TypeAdapter` would make the same one, but importing and running it takes a third of a whole `metricrig run`.
So the few kinds of type that settings have are described to its engine, `pydantic_core`, directly.
"""

import dataclasses
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic_core import CoreConfig, CoreSchema, SchemaValidator, core_schema

from .fixtures import User
from .places import types_by_key

_CONFIG = CoreConfig(extra_fields_behavior="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
_PLAIN: dict[Any, CoreSchema] = {
    Any: core_schema.any_schema(),
    str: core_schema.str_schema(),
    int: core_schema.int_schema(),
    float: core_schema.float_schema(),
    bool: core_schema.bool_schema(),
}


@cache
def validator_of(kind: Any) -> SchemaValidator:
    """Turns plain data into a value of this type. It refuses unknown keys, and takes a number for text."""
    return SchemaValidator(_schema(kind), _CONFIG)


def _schema(kind: Any) -> CoreSchema:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return core_schema.literal_schema(list(arguments))
    if origin is list:
        return core_schema.list_schema(_schema(arguments[0]))
    if origin is dict:
        return core_schema.dict_schema(_schema(arguments[0]), _schema(arguments[1]))
    if origin in (Union, UnionType):
        choices = [_schema(one) for one in arguments if one is not NoneType]
        union = core_schema.union_schema([*choices]) if len(choices) > 1 else choices[0]
        return core_schema.nullable_schema(union) if NoneType in arguments else union
    if kind is User:  # A value alone doesn't tell whether it was written or is a default.
        return core_schema.no_info_wrap_validator_function(
            lambda data, validate: validate(data).noting(data), _dataclass_schema(kind)
        )
    return _dataclass_schema(kind) if isinstance(kind, type) and dataclasses.is_dataclass(kind) else _PLAIN[kind]


@cache
def _dataclass_schema(kind: type) -> CoreSchema:
    fields = dataclasses.fields(kind)
    arguments = core_schema.dataclass_args_schema(
        kind.__name__, [_field_schema(field, types_by_key(kind)) for field in fields]
    )
    names, has_checks = [field.name for field in fields], hasattr(kind, "__post_init__")
    return core_schema.dataclass_schema(kind, arguments, names, post_init=has_checks, config=_CONFIG)


def _field_schema(field: dataclasses.Field[Any], types: dict[str, Any]) -> core_schema.DataclassField:
    key = field.name.rstrip("_")
    schema = _schema(types[key])
    if field.default_factory is not dataclasses.MISSING:
        schema = core_schema.with_default_schema(schema, default_factory=field.default_factory)
    elif field.default is not dataclasses.MISSING:
        schema = core_schema.with_default_schema(schema, default=field.default)
    return core_schema.dataclass_field(field.name, schema, validation_alias=key)
