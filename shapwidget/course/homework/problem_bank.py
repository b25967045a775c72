"""Every homework problem, in the order of the course.

A problem's name is its function's. Stored units hold that name and the function's arguments, so they stay.
"""

from collections.abc import Callable, Collection
from itertools import permutations, product
from math import exp
from statistics import mean
from typing import Any

from shapwidget.course.homework.problem import Numbers, Posed, Problem, Whole, added, table
from shapwidget.display import braces, number, quoted, say, say_list
from shapwidget.engine.fast import shapley
from shapwidget.engine.orders import by_orders
from shapwidget.games import Game, practice

Row = list[int]
Payoffs = dict[str, int]

PROBLEMS: dict[str, Problem] = {}
PLAYERS = ["A", "B", "C"]

_COALITIONS = ["", "A", "B", "C", "AB", "AC", "BC", "ABC"]
_FEATURES = ["size", "age", "floor"]
_PAIR = [(), (0,), (1,), (0, 1)]  # the coalitions of two features, by their places
_MOST_CALCULATIONS = 7
_FIRST_LESSON_ON_SHAP = 6
_IF_THERE_IS_ROOM = {2, 5, 8, 10, 11, 12, 13}  # lessons


def problems_for(lessons: Collection[int] | None, names: Collection[str] | None = None) -> list[str]:
    """The named problems. Or else up to seven calculations from the lessons, and one written problem."""
    if names is not None:
        if lessons is not None or not names or set(names) - set(PROBLEMS):
            raise ValueError(f"Give either lessons, or some of these problems: {quoted(PROBLEMS, 20)}.")
        return list(dict.fromkeys(names))
    calculations = (each for each in PROBLEMS.values() if not each.is_written)
    if not (covered := [each for each in calculations if lessons is None or each.lesson in lessons]):
        raise ValueError("Those lessons have no problems. Choose from lessons 2 to 13.")
    kept = sorted(covered, key=lambda each: each.lesson in _IF_THERE_IS_ROOM)[:_MOST_CALCULATIONS]
    written = "interpretation" if covered[-1].lesson >= _FIRST_LESSON_ON_SHAP else "explain_the_split"
    return [each.name for each in covered if each in kept] + [written]


def _problem(lesson: int, form: Any, draw: Callable[[Whole], Numbers | None]) -> Callable[..., None]:
    def add(write: Callable[..., None]) -> None:
        PROBLEMS[write.__name__] = Problem(write.__name__, lesson, form, draw, write)

    return add


def _game(payoffs: Payoffs) -> Game:
    return Game({tuple(S): payoffs[S] for S in _COALITIONS})


def _payoff_table(payoffs: Payoffs, hidden: str | None = None) -> str:
    values = ["**?**" if hidden == S else payoffs[S] for S in _COALITIONS]
    return table([say("Coalition S"), *map(braces, _COALITIONS)], [["v(S)", *values]])


def _rows_table(features: list[str], row: Row, background: list[Row]) -> str:
    labelled = [[say("Background row {n}", n=n), *other] for n, other in enumerate(background, 1)]
    return table(["", *features], [[say("**Row to explain**"), *row], *labelled])


def _hybrids(row: Row, background: list[Row], fixed: tuple[int, ...]) -> list[Row]:
    return [[row[i] if i in fixed else value for i, value in enumerate(other)] for other in background]


def _game_of_means(features: list[str], predictions: list[Row]) -> Game:
    return Game.from_array([mean(each) for each in predictions], features)


def _solve_by_means(p: Posed, features: list[str], predictions: list[Row]) -> None:
    names = (braces(features[i] for i in S) for S in _PAIR)
    means = (f"({added(each)}) / {len(each)} = {number(mean(each))}" for each in predictions)
    p.explain(table([say("Coalition S"), "v(S)"], zip(names, means, strict=True)))
    p.solve(_game_of_means(features, predictions))


def _draw_linear(whole: Whole) -> Numbers:
    weights, row = [whole(2, 6), -whole(2, 6)], [whole(1, 12), whole(1, 12)]
    return {"weights": weights, "row": row, "means": [whole(3, 9), whole(3, 9)]}


@_problem(2, {"size": 0, "age": 0}, _draw_linear)
def linear_model(p: Posed, weights: Row, row: Row, means: Row) -> None:
    def each(rule: Callable[[int, int, int], Any]) -> dict[str, Any]:
        return dict(zip(["size", "age"], map(rule, weights, row, means), strict=True))

    p.title, p.answer = say("A linear model"), each(lambda weight, x, average: weight * (x - average))
    text = say(
        "A model predicts `{f}`. How much does each feature move this prediction from the average one?"
    )
    p.ask(text.format(f=f"80 + {weights[0]} * size - {-weights[1]} * age"))
    p.ask(table(["", "size", "age"], [[say("**Row to explain**"), *row], [say("Mean of all rows"), *means]]))
    p.explain(say("Multiply each coefficient by the feature's distance from its mean."))
    for name, text in each(lambda weight, x, average: f"{number(weight)} × ({x} − {average})").items():
        p.explain(f"{name}: {text}")
    reply = say("You measured from zero. Measure from the mean.")
    p.mistake(say("mean not subtracted"), each(lambda weight, x, _: weight * x), reply)
    reply = say("Subtract the mean from the value, not the value from the mean.")
    p.mistake(say("signs reversed"), each(lambda weight, x, average: weight * (average - x)), reply)


def _draw_payoffs(whole: Whole) -> Numbers:
    game = practice(whole(0, 10**9))
    return {"payoffs": {S: int(game.value(list(S))) for S in _COALITIONS}}


@_problem(3, dict.fromkeys(PLAYERS, 0), _draw_payoffs)
def shapley_values(p: Posed, payoffs: Payoffs) -> None:
    p.title = say("A fair split")
    p.ask(say("Three players earn these payoffs. Find the Shapley value of each."), _payoff_table(payoffs))
    p.solve(_game(payoffs))


def _draw_error(whole: Whole) -> Numbers:
    game, row, place = _draw_payoffs(whole), whole(1, 6), whole(1, 2)
    return game | {"row": row, "place": place, "error": whole(1, 3) * (-1) ** whole(0, 1)}


@_problem(3, {"row": 0, "player": "", "correct": 0}, _draw_error)
def table_error(p: Posed, payoffs: Payoffs, row: int, place: int, error: int) -> None:
    v, orders = _game(payoffs).value, list(permutations(PLAYERS))
    rows = [{name: v(order[: i + 1]) - v(order[:i]) for i, name in enumerate(order)} for order in orders]
    player, before = orders[row - 1][place], orders[row - 1][:place]
    right = rows[row - 1][player]
    rows[row - 1][player] += error
    lines = [[str(i + 1), " → ".join(orders[i]), *map(rows[i].get, PLAYERS)] for i in range(6)]
    p.title, p.answer = say("Find the error"), {"row": row, "player": player, "correct": right}
    p.ask(say("For this game, a student wrote down what each player adds in each order."))
    p.ask(_payoff_table(payoffs), table([say("Row"), say("Order"), *PLAYERS], lines))
    p.ask(say("One number is wrong. Give its row, its player (in quotes), and the correct number."))
    text = say(
        "Every row must add up to {total}, and row {row} does not. There, {player} joins {team} and adds:"
    )
    p.explain(text.format(total=payoffs["ABC"], row=row, player=player, team=braces(sorted(before))))
    p.explain(f"{v(before) + right} − {v(before)} = {right}")
    reply = say("You found the wrong number, but did not correct it.")
    p.mistake(say("error not corrected"), {"correct": right + error}, reply)
    reply = say("That is the payoff after the player joins. Subtract the payoff before.")
    p.mistake(say("payoff for contribution"), {"correct": v(before) + right}, reply)


@_problem(3, "", _draw_payoffs)
def explain_the_split(p: Posed, payoffs: Payoffs) -> None:
    values = shapley(_game(payoffs))
    blanks = {"player": values.idxmin(), "value": number(values.min()), "total": payoffs["ABC"]}
    p.title = say("Explain the split")
    text = say(
        "In this game the Shapley value of {player} is {value}, the lowest of the three. {player} says: "
        "“We earned {total} together, so each of us should get a third.” Answer in three or four sentences."
    )
    rubric = say(
        "One point for each:\n\n"
        "1. Says that the Shapley value is the mean of what a player adds, over all orders.\n"
        "2. Uses this game's payoffs to show that {player} adds less than another player.\n"
        "3. Says that an equal split ignores what players add: it pays even someone who adds nothing."
    )
    p.ask(_payoff_table(payoffs), text.format(**blanks))
    p.explain(rubric.format(**blanks))


@_problem(4, 0, lambda whole: _draw_payoffs(whole) | {"hidden": _COALITIONS[whole(4, 6)]})
def missing_payoff(p: Posed, payoffs: Payoffs, hidden: str) -> None:
    value = round(shapley(_game(payoffs))["A"])
    steps = [("A", ""), ("AB", "B"), ("AC", "C"), ("ABC", "BC")]  # with A, and without

    def solved(*weights: int) -> float:
        """The payoff at which the weighted mean of A's contributions is `value`."""
        at_0, at_1 = (
            sum(weight * (v[S] - v[T]) for weight, (S, T) in zip(weights, steps, strict=True))
            for v in (payoffs | {hidden: 0}, payoffs | {hidden: 1})
        )
        return float(value * sum(weights) - at_0) / (at_1 - at_0)

    known = {S: number(payoff) for S, payoff in payoffs.items()} | {hidden: "x"}
    terms = (f"{w}/6 × ({known[S]} − {known[T]})" for w, (S, T) in zip((2, 1, 1, 2), steps, strict=True))
    p.title, p.answer = say("The missing payoff"), payoffs[hidden]
    p.ask(say("In this game, the Shapley value of A is {value}. Find the missing payoff.", value=value))
    p.ask(_payoff_table(payoffs, hidden))
    text = say("Call it x. The Shapley value is the weighted mean of what A adds to {coalitions}:")
    p.explain(text.format(coalitions=say_list(braces(T) for _, T in steps)))
    p.explain(f"{' + '.join(terms)} = {value}", f"x = {p.answer}")
    p.mistake(say("no weights"), solved(1, 1, 1, 1), say("You averaged the subsets without weights."))
    reply = say("Arriving first and arriving last have the weight 2/6 each, not 1/6.")
    p.mistake(say("weights exchanged"), solved(1, 2, 2, 1), reply)


def _draw_teams(whole: Whole) -> Numbers:
    teams = ["ABCD"[whole(0, 3)], ["AB", "AC", "AD"][whole(0, 2)], ["BCD", "ABC"][whole(0, 1)]]
    return {"bonuses": {team: len(team) * whole(2, 12) for team in teams}}


@_problem(5, dict.fromkeys("ABCD", 0), _draw_teams)
def bonuses(p: Posed, bonuses: Payoffs) -> None:
    parts = {name: [pay / len(team) for team, pay in bonuses.items() if name in team] for name in "ABCD"}
    p.title, p.answer = say("Use the axioms"), {name: sum(parts[name]) for name in parts}
    text = say(
        "The players are A, B, C and D. A coalition earns the bonus of every team that it contains, "
        "and nothing else. Find the Shapley values without listing the orders."
    )
    p.ask(text, table([say("Team"), *map(braces, bonuses)], [[say("Bonus"), *bonuses.values()]]))
    text = say(
        "In the game of one bonus, the team's members are symmetric and the others are null players, "
        "so the members split it equally. By additivity, each player gets the sum of these parts."
    )
    sums = [[name, added(parts[name] or [0])] for name in parts]
    p.explain(text, table([say("Player"), say("Parts")], sums))
    in_full = {name: sum(pay for team, pay in bonuses.items() if name in team) for name in parts}
    p.mistake(say("bonus not split"), in_full, say("You paid each member the whole bonus. They split it."))
    equal = dict.fromkeys(parts, sum(bonuses.values()) / 4)
    p.mistake(say("equal split"), equal, say("Only a team's members share its bonus."))


def _draw_hybrids(whole: Whole) -> Numbers | None:
    row, *background = ([whole(1, 7) for _ in range(3)] for _ in range(4))
    numbers = {"weight": whole(2, 5), "row": row, "background": background}
    is_whole = sum(y * z for _, y, z in background) % 3 == 0
    return numbers if is_whole and all(other[0] != row[0] for other in background) else None


@_problem(6, {"rows": [[0] * 3] * 3, "payoff": 0}, _draw_hybrids)
def hybrid_rows(p: Posed, weight: int, row: Row, background: list[Row]) -> None:
    def f(x: float, y: float, z: float) -> float:
        return weight * x + y * z

    def played(rows: list[Row]) -> dict[str, Any]:
        return {"rows": rows, "payoff": mean(f(*each) for each in rows)}

    rows = _hybrids(row, background, (0,))
    p.title, p.answer = say("Hybrid rows"), played(rows)
    text = say(
        "A model predicts `{f}`. For the coalition S = {{x}}, write the three hybrid rows in the "
        "order of the background, each as `[x, y, z]`. Then find the payoff v(S)."
    )
    p.ask(text.format(f=f"{weight} * x + y * z"), _rows_table(["x", "y", "z"], row, background))
    text = say("Set x to {x} in every background row. The payoff is the mean of the predictions.", x=row[0])
    p.explain(text, table(["x", "y", "z", say("Prediction")], [[*each, f(*each)] for each in rows]))
    p.explain(f"v(S) = ({added(f(*each) for each in rows)}) / 3 = {number(p.answer['payoff'])}")
    reply = say("You fixed the features outside S. Those inside S take the explained row's values.")
    p.mistake(say("wrong features fixed"), played(_hybrids(row, background, (1, 2))), reply)
    reply = say("You averaged the rows and then predicted. Predict first, and then average.")
    p.mistake(say("prediction of the mean row"), {"payoff": f(*map(mean, zip(*rows, strict=True)))}, reply)
    reply = say("That is the sum of the predictions. Take their mean.")
    p.mistake(say("sum for mean"), {"payoff": 3 * p.answer["payoff"]}, reply)


def _draw_tree(whole: Whole) -> Numbers | None:
    # No value lies on a split, and leaves in eights keep every mean and half whole.
    row, *background = ([10 * whole(2, 8) + 5, 10 * whole(0, 4) + 5] for _ in range(5))
    splits = [10 * whole(4, 7), 10 * whole(1, 4), 10 * whole(1, 4)]
    leaves = [8 * whole(1, 12) for _ in range(4)]
    is_mixed = len(set(leaves)) == 4 and len({size < splits[0] for size, _ in background}) == 2
    return {"splits": splits, "leaves": leaves, "row": row, "background": background} if is_mixed else None


@_problem(7, {"size": 0, "age": 0}, _draw_tree)
def small_tree(p: Posed, splits: Row, leaves: Row, row: Row, background: list[Row]) -> None:
    def tree(size: int, age: int) -> int:
        side = int(size >= splits[0])
        return leaves[2 * side + (age >= splits[1 + side])]

    features, predictions = ["size", "age"], [[tree(*x) for x in _hybrids(row, background, S)] for S in _PAIR]
    sides = [f"price = {leaves[2 * i]} if age < {splits[1 + i]} else {leaves[2 * i + 1]}" for i in (0, 1)]
    p.title = say("A small tree")
    p.ask(say("This tree predicts a price. Find the row's SHAP values, against the four background rows."))
    p.ask(f"```python\nif size < {splits[0]}:\n    {sides[0]}\nelse:\n    {sides[1]}\n```")
    p.ask(_rows_table(features, row, background))
    p.explain(say("For each coalition, follow its four hybrid rows down the tree."))
    _solve_by_means(p, features, predictions)


def _draw_waterfall(whole: Whole) -> Numbers | None:
    weight, distance = whole(2, 6), whole(2, 9) * (-1) ** whole(0, 1)
    values = [weight * distance, -whole(3, 25), whole(3, 25)]
    row = [whole(40, 70), whole(20, 40), whole(4, 9)]
    numbers = {"base": 10 * whole(9, 15), "values": values, "row": row, "weight": weight}
    return numbers if len(set(map(abs, values))) == 3 else None


@_problem(7, {"mean_size": 0, "prediction": 0}, _draw_waterfall)
def read_waterfall(p: Posed, base: int, values: Row, row: Row, weight: int) -> None:
    size, age, floor = values
    mean_size, prediction = row[0] - size / weight, base + size + floor
    p.title, p.answer = say("Read a waterfall"), {"mean_size": mean_size, "prediction": prediction}
    p.waterfall = dict(zip(_FEATURES, values, strict=True)), base, dict(zip(_FEATURES, row, strict=True))
    text = say(
        "The waterfall below explains one prediction of a **linear** model, in which the coefficient of "
        "`size` is {weight}. What is the mean `size` in the background? And what would the model "
        "predict if this row's `age` were the background's mean age?"
    )
    p.ask(text.format(weight=weight))
    p.explain(say("A linear model's SHAP value is the coefficient times the distance from the mean. So:"))
    p.explain(f"`mean_size` = {added([row[0], -size])} / {weight} = {number(mean_size)}")
    p.explain(say("At the mean age, the SHAP value of `age` is 0 and the others stay. So the prediction is:"))
    p.explain(f"{added([base, size, floor])} = {prediction}")
    reply = say("With a positive coefficient, a positive SHAP value means a value above the mean.")
    p.mistake(say("signs reversed"), {"mean_size": row[0] + size / weight}, reply)
    reply = say("The prediction already contains the SHAP value of `age`. Take it out.")
    p.mistake(say("SHAP value added twice"), {"prediction": prediction + 2 * age}, reply)
    reply = say("That is the base value. The other features still count.")
    p.mistake(say("base value for prediction"), {"prediction": base}, reply)


def _draw_rent(whole: Whole) -> Numbers:
    return {"base": 10 * whole(60, 90), "balcony": 5 * whole(4, 18), "age": -5 * whole(4, 18)}


@_problem(7, "", _draw_rent)
def interpretation(p: Posed, base: int, balcony: int, age: int) -> None:
    p.title = say("What does it mean?")
    p.ask(say("A model predicts the rent of a flat that has a balcony. The base value is {base}.", base=base))
    p.ask(table([say("Feature"), "balcony", "age", "floor"], [[say("SHAP value"), balcony, age, 0]]))
    text = say(
        "The owner says: “So if I add a balcony to my other flat, its rent will rise by {balcony}. And the "
        "floor never matters.” In three or four sentences, say what the numbers mean, and whether you agree."
    )
    rubric = say(
        "One point for each:\n\n"
        "1. Says that the values explain how this prediction, {prediction}, differs from the average "
        "one, {base}.\n"
        "2. Says that {balcony} describes the model on this flat. It is not the effect of adding a balcony.\n"
        "3. Says that the 0 holds for this flat only: the floor may matter in other predictions."
    )
    p.ask(text.format(balcony=balcony))
    p.explain(rubric.format(prediction=base + balcony + age, base=base, balcony=balcony))


def _draw_columns(whole: Whole) -> Numbers:
    columns = [[2 * whole(-6, 6) for _ in range(3)] for _ in _FEATURES]
    return {"columns": [[*column, -sum(column)] for column in columns]}


@_problem(8, dict.fromkeys(_FEATURES, 0), _draw_columns)
def importance(p: Posed, columns: list[Row]) -> None:
    sizes = {name: list(map(abs, column)) for name, column in zip(_FEATURES, columns, strict=True)}
    p.title, p.answer = say("Importance"), {name: mean(each) for name, each in sizes.items()}
    p.ask(say("These are the SHAP values of four rows. From them, find each feature's importance."))
    p.ask(table([say("Row"), *_FEATURES], zip("1234", *columns, strict=True)))
    p.explain(say("The importance is the mean of the absolute SHAP values."))
    p.explain(*(f"{name}: ({added(each)}) / 4 = {number(mean(each))}" for name, each in sizes.items()))
    reply = say("With their signs, the values cancel. Take absolute values first.")
    p.mistake(say("signs kept"), dict.fromkeys(_FEATURES, 0), reply)
    sums = {name: sum(each) for name, each in sizes.items()}
    p.mistake(say("sum for mean"), sums, say("That is the sum. Take the mean."))


def _draw_days(whole: Whole) -> Numbers | None:
    days, sales = [whole(1, 4) for _ in range(4)], [6 * whole(1, 12) for _ in range(4)]
    row = [whole(0, 1), whole(0, 1)]
    is_easy = all(sum(each) % len(each) == 0 for each in _matching(days, sales, row)) and sum(days) <= 10
    return {"days": days, "sales": sales, "row": row} if is_easy and len(set(sales)) == 4 else None


def _each_day(days: Row) -> list[Row]:
    return [list(divmod(kind, 2)) for kind, count in enumerate(days) for _ in range(count)]


def _matching(days: Row, sales: Row, row: Row) -> list[Row]:
    """For each coalition, the predictions of the days that match the row on its features."""
    matching = ([day for day in _each_day(days) if all(day[i] == row[i] for i in S)] for S in _PAIR)
    return [[sales[2 * rain + holiday] for rain, holiday in each] for each in matching]


@_problem(9, {"rain": 0, "holiday": 0}, _draw_days)
def conditional_game(p: Posed, days: Row, sales: Row, row: Row) -> None:
    features, predictions = ["rain", "holiday"], _matching(days, sales, row)
    kinds = [[*kind, days[i], sales[i]] for i, kind in enumerate(product((0, 1), repeat=2))]
    p.title = say("The conditional game")
    text = say(
        "The background has {days} days, of four kinds. Explain a day with `rain` = {rain} and "
        "`holiday` = {holiday}. Find its SHAP values in the **conditional** game."
    )
    p.ask(text.format(days=sum(days), rain=row[0], holiday=row[1]))
    p.ask(table([*features, say("Days"), say("Prediction")], kinds))
    p.explain(say("A payoff is the mean prediction of the days that match on the known features."))
    _solve_by_means(p, features, predictions)
    marginal = [[sales[2 * a + b] for a, b in _hybrids(row, _each_day(days), S)] for S in _PAIR]
    reply = say("You set the features in every row. The conditional game keeps only the rows that match.")
    p.mistake(say("marginal game"), shapley(_game_of_means(features, marginal)), reply)
    uncounted = _game_of_means(features, _matching([1] * 4, sales, row))
    reply = say("You counted each kind of day once. Count it as often as it occurs.")
    p.mistake(say("days not counted"), shapley(uncounted), reply)


def _draw_log_odds(whole: Whole) -> Numbers | None:
    base, *values = whole(3, 15), whole(1, 12), -whole(1, 12), -whole(1, 12)  # in tenths
    # Log-odds of 0 give 0.5, which anyone would guess.
    return {"base": base / 10, "values": [each / 10 for each in values]} if base + sum(values) else None


@_problem(10, 0, _draw_log_odds)
def probability(p: Posed, base: float, values: list[float]) -> None:
    z = round(base + sum(values), 1)
    p.title, p.answer = say("From log-odds to a probability"), 1 / (1 + exp(-z))
    text = say(
        "A classifier's base value is {base} in log-odds. A row's SHAP values are {first}, {second} and "
        "{third}. What probability does it predict, from 0 to 1? Use a calculator, and give three decimals."
    )
    p.ask(text.format(base=base, first=number(values[0]), second=number(values[1]), third=number(values[2])))
    p.explain(say("Add in log-odds, and convert only at the end."))
    p.explain(f"z = {added([base, *values])} = {number(z)}", f"p = 1 / (1 + exp(−z)) ≈ {p.answer:.3f}")
    p.mistake(say("not converted"), z, say("That is the log-odds. Convert it to a probability."))
    p.mistake(say("base value left out"), 1 / (1 + exp(base - z)), say("Start from the base value."))


def _draw_leaf(whole: Whole) -> Numbers | None:
    splits = [10 * whole(4, 7), 10 * whole(1, 4), 2 * whole(1, 3)]
    row, other = ([10 * whole(2, 8) + 5, 10 * whole(0, 4) + 5, 2 * whole(0, 3) + 1] for _ in range(2))
    passes = {(a > split, b > split) for a, b, split in zip(row, other, splits, strict=True)}
    is_mixed = passes - {(True, True)} == {(True, False), (False, True)}
    return {"leaf": 6 * whole(2, 15), "splits": splits, "row": row, "other": other} if is_mixed else None


@_problem(11, dict.fromkeys(_FEATURES, 0), _draw_leaf)
def tree_leaf(p: Posed, leaf: int, splits: Row, row: Row, other: Row) -> None:
    fixed = {name for name, x, split in zip(_FEATURES, other, splits, strict=True) if x < split}
    absent = {name for name, x, split in zip(_FEATURES, row, splits, strict=True) if x < split}
    game = Game.from_function(_FEATURES, lambda S: leaf * (fixed <= S and not absent & S))
    path = " and ".join(f"{name} > {split}" for name, split in zip(_FEATURES, splits, strict=True))
    p.title, p.answer = say("Split a leaf"), shapley(game).to_dict()
    text = say(
        "One leaf of a tree holds {leaf}. A row reaches it if `{path}`. The background is a single row. "
        "What does this leaf give to each feature's SHAP value?"
    )
    p.ask(text.format(leaf=leaf, path=path), _rows_table(_FEATURES, row, [other]))
    text = say("The payoff is the leaf's value with {fixed} fixed and {absent} absent, and otherwise 0.")
    p.explain(text.format(fixed=braces(sorted(fixed)), absent=braces(sorted(absent))))
    p.explain(by_orders(game).to_markdown())
    as_bonus = {name: leaf / len(fixed) * (name in fixed) for name in _FEATURES}
    reply = say("A feature that must be absent counts too: fixing it takes the leaf away.")
    p.mistake(say("absent features ignored"), as_bonus, reply)
    p.mistake(say("signs reversed"), -shapley(game), say("A fixed feature has the explained row's value."))


@_problem(12, {"without_c": 0, "with_c": 0, "each_gets": 0}, _draw_payoffs)
def interaction(p: Posed, payoffs: Payoffs) -> None:
    p.title, p.answer = say("An interaction"), {}
    p.ask(say("Find the interaction of A and B when C is absent, and when C is there."))
    p.ask(_payoff_table(payoffs), say("What interaction value does each of the two get?"))
    p.explain(say("The interaction is what A adds after B, minus what A adds without B."))
    for key, C in ("without_c", ""), ("with_c", "C"):
        terms = [payoffs["AB" + C], -payoffs["B" + C], -payoffs["A" + C], payoffs[C]]
        p.answer[key] = sum(terms)
        p.explain(f"`{key}`: {added(terms)} = {number(sum(terms))}")
    both = mean(p.answer.values())
    p.answer["each_gets"] = both / 2
    p.explain(say("Their mean is {mean}, and A and B each get half of it.", mean=number(both)))
    p.mistake(say("not halved"), {"each_gets": both}, say("A and B share the mean: halve it."))


def _draw_calls(whole: Whole) -> Numbers:
    first, second = ([whole(-5, 5) * 3, whole(-20, 20)] for _ in range(2))
    return {"base": 10 * whole(9, 15), "mean_size": whole(40, 70), "first": first, "second": second}


@_problem(13, {"base_value": 0, "mean_size": 0}, _draw_calls)
def two_backgrounds(p: Posed, base: int, mean_size: int, first: Row, second: Row) -> None:
    terms, shift = [base, *first, -second[0], -second[1]], (first[0] - second[0]) // 3
    p.title, p.answer = say("Two backgrounds"), {"base_value": sum(terms), "mean_size": mean_size + shift}
    text = say(
        "Two calls of shap give these SHAP values for one prediction of a linear model, in which `size` has "
        "the coefficient 3. Call 1 used all the rows as its background, and their mean `size` is {mean}. "
        "Call 2 kept only a sample. Find call 2's base value, and the mean `size` in its sample."
    )
    calls = [["1", base, *first], ["2", "**?**", *second]]
    p.ask(text.format(mean=mean_size), table([say("Call"), say("Base value"), "size", "age"], calls))
    p.explain(say("In each call, the base value and the SHAP values add up to the same prediction:"))
    p.explain(f"{added(terms)} = {sum(terms)}")
    text = say("The SHAP value of `size` is 3 × (size − mean). So when it falls by 3, the mean rises by 1:")
    p.explain(text, f"{mean_size} + ({added([first[0], -second[0]])}) / 3 = {mean_size + shift}")
    reply = say("Another background has another mean prediction.")
    p.mistake(say("same base value"), {"base_value": base}, reply)
    reply = say("A higher mean gives a lower SHAP value here.")
    p.mistake(say("signs reversed"), {"mean_size": mean_size - shift}, reply)
