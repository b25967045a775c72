"""Players join one at a time, order after order."""

from shapwidget.widgets.base import PlayedWidget


class OrderWidget(PlayedWidget):
    """Players join one at a time, and the mean of what each adds becomes its Shapley value."""
