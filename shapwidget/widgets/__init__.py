"""The interactive displays. Their front end is built from js/ into bundle.js."""

from shapwidget.widgets.model import ModelWidget
from shapwidget.widgets.order import OrderWidget
from shapwidget.widgets.subset import SubsetWidget

__all__ = ["ModelWidget", "OrderWidget", "SubsetWidget"]
