"""A file for each library of models: how to ask its models, and how to read their columns, trees and slopes.

To add a library, subclass `Library` of protocol.py in a new file, and list it in `LIBRARIES`.
docs/trees.md has the steps.
"""

from typing import Any

from shapwidget.models.libraries import catboost, lightgbm, sklearn, statsmodels, xgboost
from shapwidget.models.libraries.meta_estimators import first_step
from shapwidget.models.libraries.protocol import Library, NotApplicable, Slopes, known_class
from shapwidget.trees import Ensemble

LIBRARIES: dict[str, Library] = {  # by the name of the package
    "sklearn": sklearn.ScikitLearn(),
    "xgboost": xgboost.XGBoost(),
    "lightgbm": lightgbm.LightGBM(),
    "catboost": catboost.CatBoost(),
    "statsmodels": statsmodels.Statsmodels(),
}


def library_of(model: Any) -> Library:
    """The library of the model's class, or else of its nearest parent class. No library is imported."""
    packages = (cls.__module__.partition(".")[0] for cls in type(model).__mro__)
    return next((LIBRARIES[package] for package in packages if package in LIBRARIES), Library())


def fitted_names(model: Any, given: list[str]) -> list[str] | None:
    """The columns that a model or a pipeline was fitted on, spelled as in `given`. None if only numbered."""
    if (found := library_of(first := first_step(model)).column_names(first, given)) is None:
        return None
    names = [str(name) for name in found]
    return None if names == [*map(str, range(len(names)))] and not set(names) <= set(given) else names


def fitted_n_features(model: Any) -> int:
    """How many columns a model or a pipeline was fitted on, or 0 if that is not known."""
    return library_of(first := first_step(model)).n_features(first)


def read_trees(model: Any, output: int) -> Ensemble:
    """The trees of one output of `model`, on its additive scale.

    `output` is the position of a class or an output. Where two classes share one sum of trees,
    that sum is read for either: it is the log-odds of the second.
    """
    cls = _readable(model, "tree", {name: library.tree_readers for name, library in LIBRARIES.items()})
    return library_of(model).tree_readers[cls.__name__](model, cls, output)


def read_slopes(model: Any) -> Slopes:
    cls = _readable(model, "linear", {name: library.linear_readers for name, library in LIBRARIES.items()})
    return library_of(model).linear_readers[cls.__name__](model, cls)


def _readable(model: Any, family: str, known: dict[str, Any]) -> type:
    if (cls := known_class(model, known)) is None:
        raise NotApplicable(f"This {type(model).__name__} is none of the {family} models that can be read.")
    return cls
