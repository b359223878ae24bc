"""The values that behaviors and hosts exchange."""

import dataclasses
import enum
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias


class Fault(Exception):
    """An error from Sandtable. A host raises one for an error that a behavior's catch node may handle."""


class Agent(int):
    """An agent's id, counted from 1."""

    __slots__ = ()


class Vector(NamedTuple):
    x: float
    y: float
    z: float = 0.0


@dataclasses.dataclass(frozen=True)
class Choice:
    """An enum's value or a descriptor, by its position from 0. Without a type, it takes that of its place."""

    index: int
    type: str | None = None
    name: str | None = dataclasses.field(default=None, compare=False)


class Enum(enum.Enum):
    """The base of the enums in an export's `catalog.py`."""


@dataclasses.dataclass(frozen=True)
class Handle:
    """Something of the host's, with an id of 64 bits. Without a type, it takes that of its place."""

    id: int
    type: str | None = dataclasses.field(default=None, compare=False)


class Progress(enum.Enum):
    RUNNING = "Running"
    DONE = "Done"
    FAILED = "Failed"
    """An outcome, not an error: behaviors read it with `Failed()`."""


Value: TypeAlias = bool | int | float | str | Agent | Vector | Choice | Enum | Handle | Sequence["Value"] | None


class Loss(NamedTuple):
    """Something in a snapshot that an edited library has no place for."""

    agent: Agent | None
    """Whose it was. A blackboard's entry is nobody's."""
    restart: str | None
    """The behavior that could not go on where it was, if the loss is one."""
    message: str


class LossWarning(UserWarning):
    """A snapshot was not restored whole. `Runtime.losses` says what was lost."""
