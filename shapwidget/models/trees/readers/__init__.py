"""Find the reader for a model. Each library has a module here, with its `READERS` by class name."""

from inspect import getattr_static

import pandas as pd

from shapwidget.models.trees.form import Ensemble
from shapwidget.models.trees.readers import lightgbm, sklearn, xgboost

LIBRARIES = {"sklearn": sklearn.READERS, "xgboost": xgboost.READERS, "lightgbm": lightgbm.READERS}


def read(model: object, background: pd.DataFrame, output: int) -> Ensemble | None:
    """One output of `model` on its additive scale, or None if the tree form can't hold the model.

    `background` has the model's columns, in the model's order. `output` is the position of a class
    or an output. Of two classes that share one margin, 1 is the margin and 0 its negative.
    """
    for kind in type(model).__mro__:
        library = kind.__module__.partition(".")[0]
        if reader := LIBRARIES.get(library, {}).get(kind.__name__):
            return reader(model, background, output) if _predicts_like(model, kind) else None
    return None


def _predicts_like(model: object, kind: type) -> bool:
    """Has `model` kept the methods of the library's class, other than those that set it up?

    A changed method may act only on rows that no data set holds, such as hybrid rows, so comparing
    predictions would not reveal it.
    """
    return all(
        getattr_static(model, name) is getattr_static(kind, name)
        for name in dir(kind)
        if not name.startswith(("__", "set_", "fit", "score")) and callable(getattr(kind, name, None))
    )
