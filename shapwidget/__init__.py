"""Learn Shapley values and SHAP: an exact engine, animated widgets and a course."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from shapwidget import games
from shapwidget.display import set_language
from shapwidget.engine.axioms import check_axioms
from shapwidget.engine.fast import interactions, shapley
from shapwidget.engine.orders import by_orders
from shapwidget.engine.regression import by_regression
from shapwidget.engine.sampling import by_sampling
from shapwidget.engine.subsets import by_subsets
from shapwidget.games import Game

if TYPE_CHECKING:
    from shapwidget import datasets, plots
    from shapwidget.models import Explainer, Explanation, PathExplainer
    from shapwidget.widgets import ModelWidget, OrderWidget, PlaneWidget, SubsetWidget, TreeWidget

__version__ = "0.2.0"
__all__ = [
    "Explainer",
    "Explanation",
    "Game",
    "ModelWidget",
    "OrderWidget",
    "PathExplainer",
    "PlaneWidget",
    "SubsetWidget",
    "TreeWidget",
    "by_orders",
    "by_regression",
    "by_sampling",
    "by_subsets",
    "check_axioms",
    "datasets",
    "games",
    "interactions",
    "plots",
    "set_language",
    "shapley",
]


def __getattr__(name: str) -> Any:
    """Load models, plots and widgets on first use, so that a cold kernel starts quickly."""
    if name in ("datasets", "plots"):
        return import_module(f"shapwidget.{name}")
    if name in ("Explainer", "Explanation", "PathExplainer"):
        return getattr(import_module("shapwidget.models"), name)
    if name in ("ModelWidget", "OrderWidget", "PlaneWidget", "SubsetWidget", "TreeWidget"):
        return getattr(import_module("shapwidget.widgets"), name)
    raise AttributeError(f"shapwidget has no {name!r}. It has {', '.join(__all__)}.")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
