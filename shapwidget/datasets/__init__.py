"""Data for the lessons. All of it is inside the package, so none needs a network."""

from shapwidget.datasets._boston import boston, boston_columns
from shapwidget.datasets._loans import loans

__all__ = ["boston", "boston_columns", "loans"]
