"""Control variates for the "sample" method: they remove the noise from sets of three or five players.

Play an order and its reverse, and take the mean of what a player adds in the two. A bonus for two players
then always goes half to each. A bonus for three goes to the first and the last of them, and never to the
one in the middle. So its noise is a multiple of the pattern +1, −1, +1, less that pattern's mean. Sets of
five have the pattern +1, −1, +1, −1, +1, and sets of even size bring no noise of a new kind.

Such a pattern is a control: it adds up to 0, and each player's expected value in it is 0. So any multiple
can be taken off a draw. For each background row, a Bayesian linear regression finds the coefficients that
leave the least noise. Their prior variances come from the draws too (empirical Bayes).
"""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from shapwidget.models.frames import Floats, Positions

Singles = Any  # an array of float32, which is precise enough for noise, and twice as fast

# These limit the time: sets are formed of the noisiest players only, and only the likeliest sets are fitted.
MAX_PLAYERS_IN_THREES, MAX_PLAYERS_IN_FIVES = 24, 7  # 2,024 sets of three and 21 of five
MAX_FITTED_SETS = 96  # Larger matrices start BLAS threads, which are slow on a busy machine.


def less_noisy(draws: Floats, ranks: Positions, rounding: float) -> Floats:
    """Better draws, by background row, draw and player. `ranks` holds each player's place in the order.

    Draws that differ by no more than `rounding` are exact already, and stay as they are.
    """
    spreads = np.ptp(draws, axis=1)
    varies = spreads > max(rounding, float(np.finfo(np.float32).eps) * spreads.max())
    # A set has three members or more, and a draw is corrected by a fit to at least two others.
    if varies.any(axis=0).sum() < 3 or draws.shape[1] < 3:
        return draws
    scaled = (draws - draws.mean(axis=1, keepdims=True)) * varies[:, None] / spreads.max()
    noisiest = np.argsort(-scaled.var(axis=1).sum(axis=0), kind="stable")
    players = noisiest[: min(MAX_PLAYERS_IN_THREES, varies.any(axis=0).sum())]
    rows = np.flatnonzero(varies[:, players].any(axis=1))
    noise, ranks = scaled[rows][..., players].astype(np.float32), ranks[rows][..., players]
    sets, corrected = _sets(len(players)), draws.copy()
    for row, own_noise, own_ranks, priors in zip(rows, noise, ranks, _priors(noise, ranks), strict=True):
        adds = np.abs(draws[row][:, players]).max(axis=0) > rounding  # With trees, many players never do.
        if len(possible := np.flatnonzero(sets @ ~adds == 0)):
            best = possible[np.argsort(-priors[possible])[:MAX_FITTED_SETS]]
            controls = _controls(own_ranks[:, adds], sets[best][:, adds])
            fitted = _fitted(own_noise[:, adds], controls, priors[best]).astype(float)
            fitted -= fitted.mean(axis=1, keepdims=True)  # so that it adds up to 0 in double precision too
            corrected[row][:, players[adds]] -= spreads.max() * fitted
    return corrected


@cache
def _sets(n: int) -> Singles:
    """By set and player: 1 for a member. The sets of three come first."""
    sets = [*combinations(range(n), 3), *combinations(range(min(n, MAX_PLAYERS_IN_FIVES)), 5)]
    return np.array([np.bincount(members, minlength=n) for members in sets], dtype=np.float32)


def _priors(noise: Singles, ranks: Positions) -> Singles:
    """By background row and set: the prior variance of its coefficient."""
    n_rows, n_draws, n = noise.shape
    threes, fives = (_sets(n)[_sets(n).sum(axis=1) == size] for size in (3, 5))
    weights = 1 / _shrunk(noise.var(axis=1), n_draws)
    # Fit each set of three by itself. Player i is first or last if j and k are on the same side of it.
    sides = np.sign(ranks.mT[..., None] - ranks[:, None], dtype=np.float32)  # by row, i, draw and j
    sums = (sides * (noise.mT * weights[..., None])[..., None]).mT @ sides  # by row, i, j and k
    i, j, k = np.nonzero(threes)[1].reshape(-1, 3).T
    by_chance = 1 / (n_draws * weights @ threes.T)  # the square of a coefficient that is only noise
    squares = (by_chance * (sums[:, i, j, k] + sums[:, j, i, k] + sums[:, k, i, j])) ** 2
    # All rows judge a set together. A row that chose its own sets would choose those that fit its luck.
    excess = np.maximum(squares.sum(axis=0) / by_chance.sum(axis=0) - 1, 0)
    # Chance alone gives that excess the standard deviation √(2 / rows), so as much again may be hidden.
    of_threes = by_chance * (excess + (2 / n_rows) ** 0.5)
    # A bonus for five shows in each of the ten sets of three in it, so the weakest of them is its limit.
    within = np.nonzero(fives @ threes.T == 3)[1].reshape(-1, 10)
    return np.hstack([of_threes, of_threes[:, within].min(axis=2)])


def _shrunk(variances: Singles, n_draws: int) -> Singles:
    """Each player's variance with one more draw, of the players' mean variance. So none is 0 by luck."""
    return variances + variances.mean(axis=-1, keepdims=True) / n_draws


def _controls(ranks: Positions, sets: Singles) -> Singles:
    """By draw, player and set: +1, −1, +1, … along the set's members, less the mean."""
    members_ahead = ((ranks[:, :, None] > ranks[:, None]) @ sets.T).astype(np.int8)
    return (1 - 2 * (members_ahead & 1) - 1 / sets.sum(axis=1)) * sets.T


def _fitted(noise: Singles, controls: Singles, priors: Singles) -> Singles:
    """By draw and player: the noise that the controls explain, by a fit to the other draws."""
    (n_draws, n), centred = noise.shape, controls - controls.mean(axis=0)
    x, y, covariance = _regression(centred, noise, noise.var(axis=0), priors)
    coefficients = covariance @ np.tensordot(y, x)
    # Fit again, with what that has shown: which sets are strong, and how much noise each player has left.
    unexplained = (noise - centred @ coefficients).var(axis=0)
    x, y, covariance = _regression(centred, noise, unexplained, coefficients**2 + covariance.diagonal())
    influence = x @ covariance  # how each number in y moves the coefficients
    coefficients = np.tensordot(y, influence)
    # The leave-one-out formula takes each draw's own effect out of the coefficients, with no new fit.
    leverages = influence @ x.mT + np.eye(n, dtype=np.float32) / n_draws
    residuals = np.linalg.solve(np.eye(n, dtype=np.float32) - leverages, (y - x @ coefficients)[..., None])
    effects = influence.mT @ residuals
    # Through the coefficients, a draw also moves all the others. The jackknife counts that as its own,
    # which keeps the mean, and puts the fit's own uncertainty into the standard error.
    on_others = controls.sum(axis=0) @ (effects - effects.mean(axis=0))
    return (controls @ (coefficients[:, None] - effects) + on_others)[..., 0]


def _regression(x: Singles, y: Singles, variances: Singles, priors: Singles) -> tuple[Singles, ...]:
    """x and y in units of each player's noise, and the posterior covariance of the coefficients."""
    units = np.sqrt(_shrunk(variances, len(y)))
    x, y = x / units[:, None], y / units
    precision = (x.mT @ x).sum(axis=0) + np.diag(1 / priors)  # a draw at a time, see MAX_FITTED_SETS
    return x, y, np.linalg.inv(precision)
