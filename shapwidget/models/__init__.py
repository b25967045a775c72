"""A prediction is a game: a model, a background and a row make one."""

from shapwidget.models.explanation import Explanation

__all__ = ["Explanation"]
