"""Reads plain data into plain dataclasses, through pydantic, with errors that say what to mend."""

import dataclasses
import types
from collections.abc import Callable, Mapping, Sequence
from datetime import date, time
from enum import Enum
from functools import cache, partial, reduce
from operator import or_
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    WrapValidator,
    create_model,
)
from pydantic_core import ErrorDetails

from sim.engine.amounts import Amount, Count
from sim.engine.books import Row
from sim.engine.errors import BadInput
from sim.engine.rule import Inches
from sim.engine.words import suggest
from sim.files import printed, values
from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import Point

T = TypeVar("T")

LONGEST_TEXT = 4000
LARGEST_NUMBER = 1_000_000
"""Either side of zero, for a number that has no limit of its own."""


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number.")
    return value


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _printable(text: str) -> str:
    if any(ord(letter) < 32 and letter not in "\n\r\t" for letter in text):
        raise ValueError(f"{text!r} holds a control character. Remove it.")
    return text


_READERS: dict[object, object] = {
    Inches: Annotated[float, BeforeValidator(values.length)],
    Amount: Annotated[Any, PlainValidator(values.amount)],
    Count: Annotated[Any, PlainValidator(values.count)],
    Point: Annotated[Any, PlainValidator(values.point)],
    Base: Annotated[Any, PlainValidator(values.base)],
    Outline: Annotated[Any, PlainValidator(values.outline)],
    int: Annotated[int, BeforeValidator(_not_a_switch)],
    float: Annotated[float, BeforeValidator(_not_a_switch)],
    str: Annotated[
        str,
        StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT),
        AfterValidator(_printable),
    ],
}

_CAUSES = {
    "missing": "it is missing. Add it.",
    "int_parsing": "{input!r} is not a whole number.",
    "int_from_float": "{input!r} is not a whole number.",
    "int_type": "{input!r} is not a whole number.",
    "float_parsing": "{input!r} is not a number.",
    "float_type": "{input!r} is not a number.",
    "finite_number": "{input!r} is not a finite number.",
    "string_type": "{input!r} is not text. Put it in quotes.",
    "string_too_short": "it is empty. Fill it in.",
    "too_short": "it is empty. Fill it in.",
    "string_too_long": "it is longer than {max_length} characters. Shorten it.",
    "string_unicode": "{input!r} holds bytes that are not text. Type it again.",
    "too_long": "it has {actual_length} entries, and takes {max_length}.",
    "bool_parsing": "{input!r} is neither true nor false.",
    "bool_type": "{input!r} is neither true nor false.",
    "tuple_type": "it must be a list, in [ ], or a table headed with [[ ]].",
    "model_type": "it must be a table of keys and values.",
    "dict_type": "it must be a table of keys and values.",
    "greater_than_equal": "{input!r} is too low: the least is {ge:.10g}.",
    "less_than_equal": "{input!r} is too high: the most is {le:.10g}.",
    "value_error": "{error}",
}


def read_as(kind: type[T], data: object, place: str = "") -> T:
    """Build a dataclass from data whose keys have been through `tidy_keys`."""
    try:
        return _adapter(kind).validate_python(data)  # type: ignore[arg-type,no-any-return]
    except ValidationError as errors:
        error = errors.errors(include_url=False)[0]
        where = _place(data, error["loc"], place)
        raise BadInput(f"{where}: {_cause(error)}" if where else _cause(error)) from None


def choose(typed: object, known: Mapping[str, T], what: str) -> T:
    """The thing that a name stands for, however it is spelt."""
    by_slug = {values.slug(name): value for name, value in known.items()}
    if (found := by_slug.get(values.slug(str(typed)))) is None:
        raise ValueError(f"{typed!r} is not a known {what}. {suggest(str(typed), known)}")
    return found


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(_reader(kind))


def _reader(hint: Any) -> Any:
    """The pydantic type that reads what people type for a plain one."""
    origin = get_origin(hint)
    arguments = get_args(hint)
    if hint in _READERS:
        return _READERS[hint]
    if origin is Literal or (isinstance(hint, type) and issubclass(hint, Enum)):
        known = {str(value): value for value in arguments or hint}
        return Annotated[Any, PlainValidator(lambda typed: choose(typed, known, "name"))]
    if origin in (Union, types.UnionType):
        return reduce(or_, map(_reader, arguments))
    if hint == tuple[str, ...]:
        return Annotated[tuple[_READERS[str], ...], BeforeValidator(_one_or_more)]  # type: ignore[valid-type]
    if origin in (tuple, dict, Mapping):
        container = tuple if origin is tuple else dict
        return types.GenericAlias(container, tuple(map(_reader, arguments)))
    if isinstance(hint, type) and issubclass(hint, Row):
        kind: type = hint
        return Annotated[_table_reader(kind), WrapValidator(partial(_row, hint))]
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return _table_reader(hint)
    return hint


def _row(kind: type[Row], typed: object, as_table: Callable[[object], Row]) -> Row:
    """A bundled row's name, or a table. One that is `like` a bundled row starts from that."""
    if not isinstance(typed, dict):
        return _bundled_row(kind, typed)
    if "like" in typed:
        model = as_written(_bundled_row(kind, typed["like"]))
        kept = {key: value for key, value in model.items() if key not in ("also", "about")}
        typed = kept | {key: value for key, value in typed.items() if key != "like"}
    row = as_table(typed)
    if fault := row.fault():
        raise ValueError(fault)
    return row


def _bundled_row(kind: type[Row], typed: object) -> Row:
    if row := kind.find(str(typed).strip()):
        return row
    hint = suggest(str(typed), kind.book())
    raise ValueError(f"{typed!r} is not a known {kind.what}. {hint}")


def as_written(row: Any) -> Any:
    """A row as a file would give it, without what it leaves at the default."""
    if isinstance(row, tuple):
        return [as_written(each) for each in row]
    if not dataclasses.is_dataclass(row):
        return row.value if isinstance(row, Enum) else row
    given = [each for each in dataclasses.fields(row) if getattr(row, each.name) != each.default]
    return {values.slug(f.name).strip("-"): as_written(getattr(row, f.name)) for f in given}


@cache
def _table_reader(kind: Any) -> Any:
    hints = get_type_hints(kind, include_extras=True)
    fields: dict[str, Any] = {}
    for n, field in enumerate(dataclasses.fields(kind)):
        required = field.default is field.default_factory is dataclasses.MISSING
        limits: dict[str, Any] = {}
        if (hint := hints[field.name]) in (int, float, int | None, float | None):
            limits = {"ge": -LARGEST_NUMBER, "le": LARGEST_NUMBER}
        elif hint is str and required:
            limits = {"min_length": 1}
        for limit, key in (("ge", "least"), ("le", "most")):
            if field.metadata.get(key) is not None:
                limits[limit] = field.metadata[key]
        default: Any = ... if required else None
        alias = values.slug(field.name).strip("-")
        as_printed = partial(
            printed.figure, field.metadata.get("key", alias), limits.get("ge"), limits.get("le")
        )
        reader = Annotated[_reader(hint), Field(**limits), BeforeValidator(as_printed)]  # type: ignore[valid-type]
        fields[f"field{n}"] = reader, Field(default, alias=alias)
    model = create_model(kind.__name__, __config__=ConfigDict(allow_inf_nan=False), **fields)
    names = {f"field{n}": field.name for n, field in enumerate(dataclasses.fields(kind))}

    def build(read: Any) -> Any:
        return kind(**{names[key]: getattr(read, key) for key in read.model_fields_set})

    keys = [spec.alias for _, spec in fields.values()]
    return Annotated[
        model,
        BeforeValidator(partial(printed.unpaired, keys)),
        BeforeValidator(partial(_known_keys, keys)),
        AfterValidator(build),
    ]


def _known_keys(keys: Sequence[str], data: object) -> object:
    for key in data if isinstance(data, dict) else ():
        if key not in keys:
            raise ValueError(f"there is no key {key!r}. {suggest(key, keys)}")
    return data


def _place(data: Any, steps: Sequence[int | str], place: str) -> str:
    """`terrain[2] (oaks).outline`: entries count from 1, and are named where they have a name."""
    for step in steps:
        if isinstance(step, int) and isinstance(data, list) and step < len(data):
            data = data[step]
            name = isinstance(data, dict) and (data.get("id") or data.get("name"))
            place += f"[{step + 1}]" + (f" ({name})" if name else "")
        elif isinstance(data, dict):
            data = data.get(step)
            place = f"{place}.{step}" if place else str(step)
    return place


def _cause(error: ErrorDetails) -> str:
    words = _CAUSES.get(error["type"])
    if isinstance(typed := error["input"], date | time):
        return f"{typed} is a date or a time in TOML. Check it, or put it in quotes."
    return words.format(input=typed, **error.get("ctx", {})) if words else f"{error['msg']}."
