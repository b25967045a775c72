"""Test any sharing rule against the four axioms that only the Shapley value meets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapwidget.display import as_html, number, quoted, say
from shapwidget.engine.fast import coalition_sizes, contributions
from shapwidget.games import Game, part_time_job, practice
from shapwidget.games.game import described, require_game
from shapwidget.games.payoffs import Table, as_number

MAX_PLAYERS_TO_CHECK = 16
TOLERANCE = 1e-9  # of the largest payoff, so that a rule may compute in floats

Rule = Callable[[Game], Any]
Shares = Callable[[Game], dict[str, float]]


class Verdict(NamedTuple):
    """Whether a rule met one axiom on every game that was tried."""

    holds: bool
    reason: str
    games: tuple[Game, ...] = ()  # the counterexample: one game, or the two that were added


class AxiomReport(dict[str, Verdict]):
    """A Verdict for each of "efficiency", "symmetry", "null player" and "additivity"."""

    def _lines(self) -> Iterator[tuple[str, str]]:
        names = [say("efficiency"), say("symmetry"), say("null player"), say("additivity")]
        for name, (holds, reason, _) in zip(names, self.values(), strict=False):
            verdict = say("✓ {axiom} holds.", axiom=name) if holds else say("✗ {axiom} fails.", axiom=name)
            yield verdict, reason

    def __repr__(self) -> str:
        return "\n".join(f"{verdict} {reason}" for verdict, reason in self._lines())

    def _repr_html_(self) -> str:
        style = "margin:.3em 0;max-width:60em;padding-left:1.2em;text-indent:-1.2em"
        return "".join(
            f'<p class="mathjax_ignore" style="{style}"><b>{verdict}</b> {as_html(reason)}</p>'
            for verdict, reason in self._lines()
        )


def check_axioms(rule: Rule, game: Game | None = None) -> AxiomReport:
    """Look for a game on which a rule breaks each axiom. Finding none is evidence, not proof.

    Parameters
    ----------
    rule : function
        `rule(game)` returns a share for each player: a dict, a Series or a list.
    game : Game, optional
        Try the rule on this game, of up to 16 players, and on others with its players. By default it is
        tried on games of two to four players.

    Returns
    -------
    AxiomReport
        A dict with the keys "efficiency", "symmetry", "null player" and "additivity". Each entry has
        `holds`, a `reason`, and the `games` of the counterexample.

    Examples
    --------
    >>> def equal_shares(game):
    ...     return {name: game.value(game.players) / len(game.players) for name in game.players}
    >>> report = sw.check_axioms(equal_shares)
    >>> [axiom for axiom, verdict in report.items() if not verdict.holds]
    ['null player']
    """
    if not callable(rule):
        raise TypeError(f"A rule is a function from a game to shares, not a {type(rule).__name__}.")
    starts = [part_time_job(), practice(0, 2), practice(0, 4)] if game is None else [require_game(game)]
    if (n := len(starts[0].players)) > MAX_PLAYERS_TO_CHECK:
        raise ValueError(f"The limit here is {MAX_PLAYERS_TO_CHECK} players, not {n}. Leave the game out.")
    games = [variant for start in starts for variant in _test_games(start)]
    shares = cache(lambda game: _apply(rule, game))
    singles = [(game,) for game in games]
    pairs = [(first, second) for first, second in pairwise(games) if first.players == second.players]

    def verdict(breaks: Callable[..., Iterator[str]], cases: Sequence[tuple[Game, ...]]) -> Verdict:
        failures = (Verdict(False, reason, case) for case in cases for reason in breaks(shares, *case))
        return next(failures, Verdict(True, say("No counterexample in {n} games.", n=len(games))))

    report = AxiomReport()
    report["efficiency"] = verdict(_breaks_efficiency, singles)
    report["symmetry"] = verdict(_breaks_symmetry, singles)
    report["null player"] = verdict(_breaks_null_player, singles)
    report["additivity"] = verdict(_breaks_additivity, pairs)
    return report


def _breaks_efficiency(shares: Shares, game: Game) -> Iterator[str]:
    """The shares must add up to what there is to share."""
    paid, earned = sum(shares(game).values()), game.value(game.players) - game.value(())
    if _differ(paid, float(earned), game):
        yield say(
            "In {game}: the shares add up to {paid}, but there is {earned} to share.",
            game=described(game),
            paid=number(paid),
            earned=number(earned),
        )


def _breaks_symmetry(shares: Shares, game: Game) -> Iterator[str]:
    """Players who add the same to every coalition must get the same."""
    table, got = game.to_array(), shares(game)
    for (i, a), (j, b) in combinations(enumerate(game.players), 2):
        if _differ(got[a], got[b], game) and (table == _with_twins(table, i, j)).all():
            yield say(
                "In {game}: {a} and {b} add the same to every coalition, but {a} gets {x} and {b} gets {y}.",
                game=described(game),
                a=a,
                b=b,
                x=number(got[a]),
                y=number(got[b]),
            )


def _breaks_null_player(shares: Shares, game: Game) -> Iterator[str]:
    """A player who adds nothing to any coalition must get nothing."""
    for i, (player, share) in enumerate(shares(game).items()):
        if _differ(share, 0, game) and not contributions(game.to_array(), i).any():
            yield say(
                "In {game}: {player} adds nothing to any coalition, but gets {share}.",
                game=described(game),
                player=player,
                share=number(share),
            )


def _breaks_additivity(shares: Shares, first: Game, second: Game) -> Iterator[str]:
    """In the sum of two games, a player must get the sum of their two shares."""
    both = Game.from_array(first.to_array() + second.to_array(), first.players)
    for player, together in shares(both).items():
        x, y = shares(first)[player], shares(second)[player]
        if _differ(together, x + y, first, second):
            yield say(
                "In {first} and in {second}: {player} gets {x} and {y}, or {total} in all, "
                "but {together} when the games are added.",
                first=described(first),
                second=described(second),
                player=player,
                x=number(x),
                y=number(y),
                total=number(x + y),
                together=number(together),
            )


def _apply(rule: Rule, game: Game) -> dict[str, float]:
    try:
        result = rule(game)
    except Exception as error:
        error.add_note(f"The rule must answer for every game. It failed on {described(game)}.")
        raise
    if isinstance(result, list | tuple | np.ndarray) and len(result) == len(game.players):
        result = dict(zip(game.players, result, strict=True))
    if not isinstance(result, Mapping | pd.Series) or set(result.keys()) != set(game.players):
        raise ValueError(f"A rule returns one share for each of {quoted(game.players)}, not {result!r}.")
    return {j: float(as_number(result[j], lambda: f"A share in {described(game)}")) for j in game.players}


def _differ(a: float, b: float, *games: Game) -> bool:
    return a != b and abs(a - b) > TOLERANCE * max(float(np.abs(game.to_array()).max()) for game in games)


def _test_games(game: Game) -> Iterator[Game]:
    """The game and some random ones with its players, then each with twins and with a null player."""
    n, table, random = len(game.players), game.to_array(), np.random.default_rng(0)
    size = coalition_sizes(n).astype(int)
    # Larger teams earn more, so that rules which divide by payoffs or contributions have an answer.
    tables = [table, *(size * (5 * size + random.integers(0, 5, 2**n)) for _ in range(3))]
    yield game
    yield from (Game.from_array(other, game.players) for other in tables[1:])
    for other in tables if n > 1 else []:
        for i in range(min(n, 4)):
            yield Game.from_array(_with_twins(other, i, (i + 1) % n), game.players)
            yield Game.from_array(other[np.arange(2**n) & ~(1 << n - 1 - i)], game.players)


def _with_twins(table: Table, i: int, j: int) -> Table:
    """The table in which player j, when there without i, earns just what i would."""
    masks = np.arange(len(table))
    j_without_i = (masks >> j & 1) > (masks >> i & 1)
    return np.take(table, np.where(j_without_i, masks ^ (1 << i | 1 << j), masks))
