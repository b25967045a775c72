"""The interactive displays. Their front end is built from js/ into bundle.js."""

from shapwidget.widgets.order import OrderWidget

__all__ = ["OrderWidget"]
