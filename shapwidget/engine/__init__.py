"""Shapley values. Read definitions.py first: it has both formulas.

orders.py, subsets.py, sampling.py and regression.py each work them out step by step. fast.py gets the same
numbers from whole arrays, and display/game_tables.py lays them out.
"""

# shapwidget/__init__.py lists these names for users.
# ruff: noqa: F401
# mypy: implicit-reexport

from shapwidget.engine.axioms import check_axioms
from shapwidget.engine.fast import interactions, shapley
from shapwidget.engine.orders import by_orders
from shapwidget.engine.regression import by_regression
from shapwidget.engine.sampling import by_sampling
from shapwidget.engine.subsets import by_subsets
