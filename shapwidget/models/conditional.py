"""The other way to leave a feature out: look only at the background rows that match on the rest."""

import numpy as np

from shapwidget.games import Game
from shapwidget.models.hybrids import Hybrids
from shapwidget.text import braces


def conditional_game(hybrids: Hybrids, players: tuple[str, ...], title: str, units: str) -> Game:
    """v(S) = E[f(X) | X_S = x_S], the mean prediction over the background rows that equal the row on S."""
    differs = hybrids.differs(slice(1), slice(None))[0]
    predictions = hybrids.predictor(hybrids.pool)

    # If every coalition that lacks one player has a match, then so has each smaller one.
    nearly = differs[differs.sum(axis=1) <= 1]
    for absent in range(len(players)):
        members = [i for i in range(len(players)) if i != absent]
        if members and nearly[:, members].any(axis=1).all():
            for i in list(members):  # leave out each player that isn't to blame
                if differs[:, (fewer := [j for j in members if j != i])].any(axis=1).all():
                    members = fewer
            raise ValueError(
                f"No background row equals this row on {braces(players[i] for i in members)}, so there is "
                "nothing to average. A conditional game needs discrete features, and a background that "
                "holds the row's combination of them."
            )

    def v(coalition: frozenset[str]) -> float:
        if len(coalition) == len(players):
            return float(predictions[-1])
        matches = ~differs[:, [player in coalition for player in players]].any(axis=1)
        return float(np.mean(predictions[:-1][matches]))

    return Game.from_function(players, v, title=title, units=units)
