"""A prediction is a game: a model, a background and a row make one. Start reading at explainer.py."""

# Every name here is for the rest of the package.
# ruff: noqa: F401
# mypy: implicit-reexport

from shapwidget.models.background import Background
from shapwidget.models.explainer import Explainer
from shapwidget.models.explanation import Explanation, Interactions
from shapwidget.models.frames import Flags, Floats, Positions, column_names, stacked, to_frame
from shapwidget.models.hybrids import ROWS_AT_ONCE
from shapwidget.models.one_tree import Node, OneTree
from shapwidget.models.path_explainer import PathExplainer
from shapwidget.models.prediction_games import MarginalGame, MeanOverRowsGame, PredictionGame
