"""The game's side of a run."""

import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import ClassVar

from ._values import Agent, Choice, Enum, Fault, Handle, Progress, Value


class Host:
    """Carries out the catalog's actions and answers its predicates, by name.

    A lasting action ends exactly once: `poll` gives something other than `Progress.RUNNING`, or `cancel` is called.
    An exception that is no `Fault` is an error in the behavior too, and is raised again when the tick has ended.
    """

    def call(self, agent: Agent, name: str, arguments: list[Value]) -> Value:
        """Answers a predicate, or carries out an action that takes no time."""
        raise Fault(f"this host has no `{name}`")

    def start(self, agent: Agent, action: int, name: str, arguments: list[Value]) -> None:
        """Starts a lasting action, which is first polled on the agent's next tick."""
        raise Fault(f"this host has no `{name}`")

    def poll(self, agent: Agent, action: int) -> Progress:
        """Is asked once a tick, unless the action is suspended."""
        return Progress.DONE

    def poll_after(self, agent: Agent, action: int, seconds: float) -> Progress:
        """Is asked in place of `poll`, with the seconds that this turn stands for. A slowed agent's are more."""
        return self.poll(agent, action)

    def cancel(self, agent: Agent, action: int) -> None:
        """The agent has left a lasting action unfinished."""

    def suspend(self, agent: Agent, action: int) -> None:
        """An interrupt has come. The action should make no progress until it is resumed."""

    def resume(self, agent: Agent, action: int) -> None:
        """The interrupt is over."""

    def agent_created(self, agent: Agent, name: str) -> None:
        """A behavior has created an agent."""

    def agent_destroyed(self, agent: Agent) -> None:
        """An agent has been removed, after its actions were cancelled."""


class TypedHost(Host):
    """The base of an export's `Game`, which has a method for each action and predicate."""

    # By the author's name: the method, and the class of each argument that is an enum or a handle.
    _methods: ClassVar[Mapping[str, tuple[str, Sequence[type[Enum] | type[Handle] | None]]]] = {}

    def __init_subclass__(cls) -> None:
        """Refuses a method that no longer fits the catalog, which would otherwise fail only when it is called."""
        if "poll_after" in vars(cls) and getattr(cls.poll, "__isabstractmethod__", False):
            # The runtime asks only `poll_after`, so a game that has it needs no `poll`.
            cls.poll = Host.poll  # type: ignore[method-assign]
        for method, _ in cls._methods.values():
            own, *inherited = [vars(it)[method] for it in cls.__mro__ if method in vars(it)]
            declared = [it for it in inherited if getattr(it, "__isabstractmethod__", False)]
            if declared and inspect.isfunction(own):
                wanted = list(inspect.signature(declared[-1]).parameters)
                if not _takes(inspect.signature(own), wanted):
                    raise TypeError(f"{cls.__name__}.{method} must take ({', '.join(wanted)})")

    def call(self, agent: Agent, name: str, arguments: list[Value]) -> Value:
        return self._dispatch(name, [agent], arguments)

    def start(self, agent: Agent, action: int, name: str, arguments: list[Value]) -> None:
        self._dispatch(name, [agent, action], arguments)

    def _dispatch(self, name: str, first: list[int], arguments: list[Value]) -> Value:
        if name not in self._methods:
            raise Fault(f"this host has no `{name}`")
        method, classes = self._methods[name]
        answer: Value = getattr(self, method)(*first, *map(_typed, classes, arguments))
        return answer

    def _direct(self, name: str) -> tuple[str, list[tuple[Enum, ...] | type[Handle] | None]] | None:
        """What the runtime needs to call a function's method itself: its name, and each argument's members or class.

        A game that has a `call` or a `start` of its own gets every call through that.
        """
        own = [getattr(it, "__func__", None) for it in (self.call, self.start)]
        if own != [TypedHost.call, TypedHost.start] or name not in self._methods:
            return None
        method, classes = self._methods[name]
        return method, [_members(it) if it is not None and issubclass(it, Enum) else it for it in classes]


@functools.cache
def _members(enum: type[Enum]) -> tuple[Enum, ...]:
    return tuple(enum)


def _takes(signature: inspect.Signature, names: list[str]) -> bool:
    """A parameter may have another name than in the catalog, but not that of another parameter."""
    try:
        given = signature.bind(*names).arguments
    except TypeError:
        return False
    return all(value == name for name, value in given.items() if name in names)


def _typed(wanted: type[Enum] | type[Handle] | None, value: Value) -> Value:
    if wanted is not None and isinstance(value, Choice):
        return wanted(value.index)
    if wanted is not None and isinstance(value, Handle):
        return wanted(value.id)
    return value
