"""TreeSHAP: exact Shapley values for tree models. docs/trees.md tells how it works.

Read `reference` first: it is the whole idea. The fast solver is `ensemble` (the trees), `boxes`, the games
`marginal` (interventional) and `path_dependent`, `box_tables`, and `solver`, in that order.
"""

from shapwidget.trees.ensemble import NONE, Array, CategorySets, Ensemble, Nodes, slices
from shapwidget.trees.solver import TreeSolver

__all__ = ["NONE", "Array", "CategorySets", "Ensemble", "Nodes", "TreeSolver", "slices"]
