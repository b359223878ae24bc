"""Runs Sandtable's behaviors against a host of your own, and its scenarios and experiments."""

from ._catalog import in_catalog, write_catalog
from ._host import Host, TypedHost
from ._native import Library, Runtime
from ._project import Line, Project, Results, Run, Score
from ._values import Agent, Choice, Enum, Fault, Handle, Loss, LossWarning, Progress, Value, Vector

__all__ = [
    "Agent",
    "Choice",
    "Enum",
    "Fault",
    "Handle",
    "Host",
    "Library",
    "Line",
    "Loss",
    "LossWarning",
    "Progress",
    "Project",
    "Results",
    "Run",
    "Runtime",
    "Score",
    "TypedHost",
    "Value",
    "Vector",
    "in_catalog",
    "write_catalog",
]
