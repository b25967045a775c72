"""Shapley values, computed four ways. Read orders.py first, then subsets.py."""

from shapwidget.engine.axioms import check_axioms
from shapwidget.engine.orders import by_orders
from shapwidget.engine.sampling import by_sampling
from shapwidget.engine.subsets import by_subsets
from shapwidget.engine.values import interactions, shapley

__all__ = ["by_orders", "by_sampling", "by_subsets", "check_axioms", "interactions", "shapley"]
