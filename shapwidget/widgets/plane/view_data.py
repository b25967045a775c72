"""Every payoff that the plane can show, worked out beforehand so that the browser runs no model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import quoted, without_noise
from shapwidget.models import ROWS_AT_ONCE, Explainer, Flags, Floats, stacked
from shapwidget.models.prediction_games import why_no_conditional_game
from shapwidget.widgets.encoding import encode_floats, encode_output
from shapwidget.widgets.plane.axis import PlaneAxis

MAX_ROWS = 100_000  # in all the backgrounds together
MAX_EXPLAINERS = 21
MOST_DOTS = 1000
HYBRIDS_PER_AXIS = 500_000  # A large background gets fewer stops, and never fewer rows in a payoff.
FEWEST_STOPS, MOST_STOPS = 12, 60


class PlaneViewData:
    """`data` is the `PlaneData` of js/src/plane/traits.ts. All the explainers share its two axes."""

    def __init__(self, explainers: Mapping[str, Explainer], row: Any) -> None:
        _check(explainers)
        self.explainers = explainers
        games = [explainer.game(row) for explainer in explainers.values()]
        pool = games[0]._predictor.background.followed_by(games[0]._row)
        if len(games) > 1:
            pool = stacked(pd.concat([game.background for game in games]), games[0]._row)
        most_stops = int(np.clip(HYBRIDS_PER_AXIS // len(pool), FEWEST_STOPS, MOST_STOPS))
        self.players = games[0].players
        self.axes = [PlaneAxis(pool[columns[0]], most_stops) for columns in games[0].groups.values()]
        self.home = [axis.home for axis in self.axes]

        self.planes: dict[str, Plane] = {}
        start = 0
        for label, explainer in explainers.items():
            rows = slice(start, start := start + len(explainer.background))
            self.planes[label] = Plane(explainer, self.axes, pool.iloc[rows], rows)
        self._refusals = [self._refusals_along(feature) for feature in (0, 1)]
        reasons = list(dict.fromkeys(["", *self._refusals[0], *self._refusals[1]]))
        self.data = {
            "players": list(self.players),
            "axes": [axis.describe() for axis in self.axes],
            "reasons": reasons,
            "refusals": [list(map(reasons.index, along)) for along in self._refusals],
            "planes": [
                {"label": label, "output": encode_output(game), **plane.describe()}
                for game, (label, plane) in zip(games, self.planes.items(), strict=True)
            ],
        }

    def row_at(self, at: list[int]) -> dict[str, Any]:
        """The row whose features are at these two stops."""
        return {axis.name: axis.stop_values.tolist()[stop] for axis, stop in zip(self.axes, at, strict=True)}

    def why_no_conditional(self, at: list[int]) -> str:
        """Why the row at these two stops has no conditional game, or "" if it has one."""
        return self._refusals[0][at[0]] or self._refusals[1][at[1]]

    def _refusals_along(self, feature: int) -> list[str]:
        """For each stop, the first reason that any background gives."""
        by_plane = []
        for plane in self.planes.values():
            column, matches = plane.background[[self.axes[feature].name]], plane.lines[feature]["matches"]
            reasons = {count: why_no_conditional_game(column, count) for count in set(matches)}
            by_plane.append([reasons[count] for count in matches])
        return [next(filter(None, at_stop), "") for at_stop in zip(*by_plane, strict=True)]


class Plane:
    """One explainer's predictions. `rows` says where its background lies in the axes' places."""

    def __init__(
        self, explainer: Explainer, axes: list[PlaneAxis], background: pd.DataFrame, rows: slice
    ) -> None:
        self.explainer, self.axes, self.background = explainer, axes, background
        self.places = [axis.places[rows] for axis in axes]
        self.predictions = explainer._predictor.background_predictions
        self.drawn = np.arange(len(background))
        if len(background) > MOST_DOTS:  # at random, as a table's order may follow a pattern
            self.drawn = np.sort(np.random.default_rng(0).choice(self.drawn, MOST_DOTS, replace=False))
        self.points = self.crossed(axes[0].stop_values, axes[1].stop_values)
        self.lines = [self._lines(feature) for feature in (0, 1)]

    def crossed(self, first: pd.Series, second: pd.Series) -> Floats:
        """The prediction for each value of one feature with each value of the other."""
        predictor, count = self.explainer._predictor, len(first) * len(second)
        predictions = []
        for part in np.array_split(np.arange(count), -(-count // ROWS_AT_ONCE)):
            pairs = zip((first, second), np.divmod(part, len(second)), strict=True)
            frame = pd.concat([values.iloc[at].reset_index(drop=True) for values, at in pairs], axis=1)
            predictions.append(predictor(frame[self.background.columns]))
        return np.concatenate(predictions).reshape(len(first), len(second))

    def shap_values(self, at: list[int], conditional: bool) -> Floats:
        """Each feature's mean contribution, going first and going second."""
        game = "conditional" if conditional else "marginal"
        alone = np.array([lines[game][stop] for lines, stop in zip(self.lines, at, strict=True)])
        nobody, both = self.explainer.base_value, self.points[at[0], at[1]]
        values = (alone - nobody + both - alone[::-1]) / 2
        return np.asarray(without_noise(values, np.abs([*alone, nobody, both]).max()))

    def describe(self) -> dict[str, Any]:
        base = self.explainer.base_value
        heights = self.crossed(*(axis.values(axis.cells) for axis in self.axes)) - base
        heights = without_noise(heights, abs(base))
        return {
            "title": self.explainer.title,
            "base": base,
            "size": len(self.background),
            "map": (127 * heights / (np.abs(heights).max() or 1)).round().astype(np.int8).tobytes(),
            "points": encode_floats(self.points),
            "rowLabels": [str(label) for label in self.explainer.background.index[self.drawn]],
            "predictions": encode_floats(self.predictions[self.drawn]),
            "lines": self.lines,
        }

    def _lines(self, feature: int) -> dict[str, Any]:
        """The payoff of one feature alone at each of its stops, in both games, and the dots behind it."""
        axis, other = self.axes[feature], self.axes[1 - feature]
        own, others = self.places[feature], self.places[1 - feature]
        hybrids = self.crossed(axis.stop_values, self.background[other.name])
        matching = own == axis.stops[:, None]
        far = np.array([_far(others, others[abs(own - x) <= axis.reach], other.reach) for x in axis.stops])
        return {
            "marginal": hybrids.mean(axis=1).tolist(),
            "conditional": [float(self.predictions[rows].mean()) if rows.any() else 0.0 for rows in matching],
            "matches": matching.sum(axis=1).tolist(),
            "farCounts": far.sum(axis=1).tolist(),
            "places": encode_floats(own[self.drawn]),
            "hybrids": encode_floats(hybrids[:, self.drawn]),
            "far": far[:, self.drawn].tobytes(),
        }


def _far(places: Floats, neighbours: Floats, reach: float) -> Flags:
    """For each place: is no neighbour within reach?"""
    ordered = np.sort(neighbours)
    return np.asarray(ordered.searchsorted(places - reach) == ordered.searchsorted(places + reach, "right"))


def _check(explainers: Mapping[str, Explainer]) -> None:
    if not 1 <= len(explainers) <= MAX_EXPLAINERS:
        raise ValueError(f"The slider takes 1 to {MAX_EXPLAINERS} explainers, not {len(explainers):,}.")
    first = next(iter(explainers.values()))
    for explainer in explainers.values():
        if not isinstance(explainer, Explainer):
            raise TypeError(
                f"PlaneWidget needs an Explainer with a background, not a {type(explainer).__name__}. "
                "Use sw.PlaneWidget(sw.Explainer(model, background), row)."
            )
        if [len(columns) for columns in explainer.groups.values()] != [1, 1]:
            raise ValueError(
                "PlaneWidget draws a model of two features, each with a column of its own and no groups. "
                f"This explainer's players are {quoted(explainer.players)}. Fit a model to two columns, "
                "or use sw.OrderWidget(explainer.game(row)), which takes any number."
            )
        if list(explainer.groups.items()) != list(first.groups.items()):
            raise ValueError(
                "The slider's explainers need the same two features in the same order, but one has "
                f"{quoted(first.players)} and another {quoted(explainer.players)}."
            )
    if (rows := sum(len(explainer.background) for explainer in explainers.values())) > MAX_ROWS:
        raise ValueError(
            f"PlaneWidget takes up to {MAX_ROWS:,} background rows in all, not {rows:,}. "
            "Make the explainer with a sample, such as X.sample(1000, random_state=0)."
        )
