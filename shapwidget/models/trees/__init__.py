"""Exact Shapley values for tree models. docs/trees.md tells how it works.

Read in this order: `form` (the trees), `boxes`, `census`, `shares`, `payoffs`, `jobs`, `method`, `twigs`.
"""

from shapwidget.models.trees.form import Ensemble
from shapwidget.models.trees.method import TreeMethod
from shapwidget.models.trees.readers import read

__all__ = ["Ensemble", "TreeMethod", "read"]
