"""The API reference: a page for each subpackage, on which autodoc shows the docstrings."""

import inspect
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

import shapwidget

SUBPACKAGES = ["games", "engine", "models", "plots", "widgets", "datasets", "course", "display"]


def reference_pages() -> dict[str, str]:
    """reStructuredText by page name."""
    return {f"reference/{name}": "\n\n".join(_page(name)) for name in SUBPACKAGES}


def keep_bars(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """In a docstring's summary, |S| is a size, and not one of reStructuredText's substitutions."""
    lines[:1] = [line.replace("|", r"\|") for line in lines[:1]]


def _offered(module: ModuleType) -> dict[str, Any]:
    return {name: getattr(module, name) for name in getattr(module, "__all__", dir(module))}


def _page(subpackage: str) -> Iterator[str]:
    module = import_module(f"shapwidget.{subpackage}")
    yield f"{subpackage}\n{'=' * len(subpackage)}"
    yield inspect.cleandoc(module.__doc__ or "")
    for name, thing in sorted((_offered(shapwidget) | _offered(module)).items()):
        is_here = callable(thing) and thing.__module__.startswith(module.__name__)
        if not is_here or not (name in shapwidget.__all__ or "Examples" in (thing.__doc__ or "")):
            continue  # a name for users has a full docstring
        home = "shapwidget" if getattr(shapwidget, name, None) is thing else module.__name__
        if subpackage == "display" and home != "shapwidget":
            continue  # the rest of it is the package's own
        yield f".. currentmodule:: {home}"
        if inspect.isclass(thing):
            # What our own base classes give is part of a class. What other libraries give is not.
            theirs = ", ".join(base.__name__ for base in thing.__mro__ if "shapwidget" not in base.__module__)
            call = "\n   :special-members: __call__" if "__call__" in dir(thing) else ""
            yield f".. autoclass:: {name}\n   :members:\n   :inherited-members: {theirs}{call}"
        else:
            yield f".. autofunction:: {name}"
