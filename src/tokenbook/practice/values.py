"""Results as built-in values: they cross from one process to another as JSON, never as a pickle."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from tokenbook.locale import N_, _

COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": frozenset, "dict": dict}
CLASHES = {  # by the way from the result to the value of the wrong type
    "": N_("The result should be of type `{expected}`, but yours is `{got}`."),
    "/key": N_("Each key of the result should be of type `{expected}`, but yours is `{got}`."),
    "/value": N_("Each value of the result should be of type `{expected}`, but yours is `{got}`."),
    "/item": N_("Each item of the result should be of type `{expected}`, but yours is `{got}`."),
    "/item/item": N_(
        "Each item of each item of the result should be of type `{expected}`, but yours is `{got}`."
    ),
}
DEEPER_CLASH = N_(
    "Something inside the result should be of type `{expected}`, but yours is `{got}`."
)


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for a value that JSON cannot carry."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def to_json(value: Any) -> Any:
    """Counters become dicts, and generators and arrays lists: how it was made does not matter."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return int(value) if int(value).bit_length() < 1000 else {"opaque": "huge int"}
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, bytes | bytearray):
        return {"bytes": value.hex()}
    if isinstance(value, Mapping):
        return {"dict": [[to_json(key), to_json(item)] for key, item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": list(map(to_json, value))}
    if isinstance(value, Set):
        return {"set": sorted(map(to_json, value), key=repr)}
    if type(value).__module__ == "numpy":
        return to_json(value.tolist())
    if isinstance(value, Sequence | Iterator) or type(value).__name__ in (
        "deque",
        "dict_values",
    ):
        return list(map(to_json, value))
    return {"opaque": type(value).__name__}


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(from_json, data))
    if not isinstance(data, dict):
        return data
    [(kind, content)] = data.items()
    if kind == "bytes":
        return bytes.fromhex(content)
    if kind in COLLECTIONS:
        return COLLECTIONS[kind](map(from_json, content))
    return Opaque(str(content))


def same(one: Any, other: Any) -> bool:
    """Equality that overlooks rounding, and a tuple in place of a list."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, int | float) and isinstance(other, int | float) and one != other:
        rounded = isinstance(one, float) or isinstance(other, float)
        return rounded and math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-12)
    return bool(one == other)


def type_clash(got: Any, expected: Any, place: str = "") -> str | None:
    """A sentence on the outermost place where `got` has the wrong type, if there is one."""
    if _kind_of(got) != _kind_of(expected):
        message = CLASHES.get(place, DEEPER_CLASH)
        return _(message, expected=_type_name(expected), got=_type_name(got))
    if isinstance(got, dict) and got and expected:
        (key, item), (right_key, right_item) = next(iter(got.items())), next(iter(expected.items()))
        clash = type_clash(key, right_key, f"{place}/key")
        return clash or type_clash(item, right_item, f"{place}/value")
    if isinstance(got, list | tuple) and len(set(map(_kind_of, expected))) == 1:
        for item in got:
            if clash := type_clash(item, expected[0], f"{place}/item"):
                return clash
    return None


def _type_name(value: Any) -> str:
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return {"frozenset": "set", "NoneType": "None"}.get(name, name)


def _kind_of(value: Any) -> str:
    """Types that `same` treats alike are one kind."""
    name = _type_name(value)
    return {"tuple": "list", "float": "int"}.get(name, name)
