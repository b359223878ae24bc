"""Writes a game's catalog from its own methods, for the editor to take in."""

import collections.abc
import enum
import inspect
import json
import os
import pathlib
import types
import typing
from collections.abc import Callable

from ._values import Agent, Handle, Value, Vector

_Method = typing.TypeVar("_Method", bound=Callable[..., object])
_PLAIN: dict[object, str] = {bool: "bool", int: "int", float: "float", str: "text", Vector: "vector", Agent: "agent"}


def in_catalog(method: _Method) -> _Method:
    """Marks a method as an action, or as a predicate if it returns something. Its docstring is its help.

    It takes the agent first. A lasting action then takes `action`. All else needs a type annotation.
    """
    vars(method)["_is_in_catalog"] = True
    return method


def write_catalog(game: type, path: str | os.PathLike[str] = "game.sandcatalog") -> None:
    """Writes the methods of a class that are marked `in_catalog`, with the enums and handles that they use."""
    enums: dict[str, list[str]] = {}
    handles: set[str] = set()

    def name_of(kind: object, place: str) -> str:
        origin, parts = typing.get_origin(kind) or kind, set(typing.get_args(kind)) - {types.NoneType}
        if origin in (typing.Union, types.UnionType):
            return name_of(parts.pop(), place) if len(parts) == 1 else "any"
        if origin in (list, collections.abc.Sequence):
            return "list"
        if isinstance(kind, type) and issubclass(kind, enum.Enum):
            enums[kind.__name__] = [value.name for value in kind]
            return kind.__name__
        if isinstance(kind, type) and issubclass(kind, Handle):
            handles.add(kind.__name__)
            return kind.__name__
        if kind not in _PLAIN:
            raise TypeError(f"{place} needs the annotation of a type that a behavior can hold, such as `float`")
        return _PLAIN[kind]

    def described(name: str, method: Callable[..., object]) -> dict[str, object]:
        hints = typing.get_type_hints(method, localns={"Value": Value, **vars(game)})
        given = list(inspect.signature(method).parameters)[2:]
        is_lasting, returns = given[:1] == ["action"], hints.get("return", types.NoneType)
        return {
            "name": name,
            "help": " ".join((method.__doc__ or "").split()),
            "lasting": is_lasting,
            "parameters": [(it, name_of(hints.get(it), f"`{it}` of `{name}`")) for it in given[is_lasting:]],
            "returns": None if returns is types.NoneType else name_of(returns, f"the answer of `{name}`"),
        }

    methods = {name: it for base in reversed(game.__mro__) for name, it in vars(base).items()}
    functions = [described(name, it) for name, it in methods.items() if getattr(it, "_is_in_catalog", False)]
    catalog = {"sandtable_catalog": 1, "enums": list(enums.items()), "handles": sorted(handles), "functions": functions}
    pathlib.Path(path).write_text(json.dumps(catalog, indent=1) + "\n", encoding="utf-8")
