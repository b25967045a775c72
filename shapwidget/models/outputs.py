"""What a model can be asked for, which scale its raw scores are on, and which output the user means."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from inspect import getclosurevars, isfunction, ismethod
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from shapwidget.display import quoted
from shapwidget.models.frames import Floats
from shapwidget.models.libraries import library_of
from shapwidget.models.libraries.meta_estimators import call_model, last_step, unwrap
from shapwidget.models.libraries.protocol import Outputs, as_votes


def model_of_method(model: Any, output: str) -> tuple[Any, str]:
    """For a method such as forest.predict: its model, and the output that asks the model for the same.

    That is "raw", "prediction" or, for a classifier's labels, "votes".
    """
    if hasattr(owner := getattr(model, "__self__", None), "fit"):
        library = library_of(last := last_step(unwrap(owner)))
        if model == getattr(owner, "predict_proba", None):
            return owner, "prediction"
        if model == getattr(owner, "predict", None):
            return owner, "votes" if library.classes(last) else "prediction"
        if model == getattr(owner, "decision_function", None) and library.raw_scorer(last, call_model):
            return owner, "raw"
    return model, output


def outputs_of(given: Any, votes: bool) -> Outputs:
    """A library knows the outputs of its models. A plain function has one: itself."""
    if isinstance(model := unwrap(given), type):
        raise TypeError(f"{model.__name__} is a class. Give a fitted model: {model.__name__}().fit(X, y).")
    library = library_of(last := last_step(model))
    library.require_usable(last)
    if hasattr(model, "predict") or hasattr(model, "predict_proba"):
        return library.outputs(last, partial(call_model, given), votes)
    if not callable(model):
        raise TypeError(
            "Explainer(model, background) needs a fitted model or a function first, "
            f"not a {type(model).__name__}."
        )
    by_class = getattr(model, "__name__", "") in ("predict_proba", "predict_log_proba")
    return Outputs(model, classes=library.classes(getattr(model, "__self__", None)) if by_class else None)


def votes_behind(function: Any, answer: Any) -> Outputs | None:
    """A function such as lambda X: classifier.predict(X), known by what it names and what it answers."""
    named: list[Any] = [function.func] if isinstance(function, partial) else []
    if isfunction(function):
        with suppress(ValueError):  # a name that has no value yet
            outer = getclosurevars(function)
            named = [*outer.nonlocals.values(), *outer.globals.values(), *(function.__defaults__ or ())]
    for thing in named:
        owner = thing.__self__ if ismethod(thing) else thing
        classes = getattr(owner, "classes_", None) if hasattr(type(owner), "fit") else None
        if not isinstance(classes, np.ndarray) or len(classes) < 3 or classes.dtype.kind != answer.dtype.kind:
            continue
        is_a_flag = np.isin(answer, [0, 1]).all()  # whose mean is a proportion, and so means something
        if answer.size == len(answer) and np.isin(answer, classes).all() and not is_a_flag:
            return Outputs(partial(as_votes, function, classes.tolist()), None, classes.tolist(), votes=True)
    return None


def name_of_scale(raw: Floats, predicted: Floats) -> str | None:
    """What a model's raw scores are, judged by how it turns them into predictions. None if it doesn't.

    Both have a column an output. Comparing the numbers works for every library and every objective.
    """
    if (raw.shape[1], predicted.shape[1]) == (1, 2):  # a binary model has one score for both classes
        raw = np.hstack([-raw, raw])
    with np.errstate(over="ignore"):
        candidates = {None: raw, "log-odds": expit(raw), "log": np.exp(raw)}
    if raw.shape[1] > 2:
        candidates["logit"] = softmax(raw, axis=1)
    if raw.shape != predicted.shape:
        return "score"
    misses = {name: np.abs(candidate - predicted).max() for name, candidate in candidates.items()}
    best = min(misses, key=misses.__getitem__)
    return best if misses[best] <= 1e-5 * np.abs(predicted).max() else "score"


def choose_target(target: Any, choices: list[Any], binary: bool, labels: bool) -> tuple[Any, int]:
    """The label of the output to explain, and its position."""
    if len(choices) == 1 and target is None:
        return None, 0
    if binary and target is None:
        return choices[1], 1
    if target is None:
        kind = "classes, and a mean of their labels means nothing" if labels else "outputs"
        raise ValueError(
            f"The model has {len(choices)} {kind}. Choose one with target=: {quoted(choices, 50)}."
        )
    if not isinstance(target, Hashable) or target not in choices:
        if len(choices) == 1:
            raise ValueError(
                f"The model has one output, so there is no {target!r} to choose. Leave out target=."
            )
        raise ValueError(f"The model has no output {target!r}. target= takes one of {quoted(choices, 50)}.")
    return choices[choices.index(target)], choices.index(target)
