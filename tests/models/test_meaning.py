"""Which output is explained, and on which scale."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import logit
from sklearn import ensemble
from sklearn import linear_model as lm
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import shapwidget as sw
from tests.models.helpers import assert_exact, labels, numbers

X, y = numbers(90, 3)
ROWS, BACKGROUND = X[:1], X[5:15]
LIGHT = {"n_estimators": 4, "min_child_samples": 5, "verbose": -1, "n_jobs": 1}
XG = {"n_estimators": 4, "n_jobs": 1}


def name(value):
    return value if isinstance(value, str) else type(value).__name__


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (lm.LogisticRegression(), "linear"),
        (make_pipeline(StandardScaler(), lm.LogisticRegression()), "linear"),
        (ensemble.GradientBoostingClassifier(n_estimators=4), "tree"),
        (ensemble.HistGradientBoostingClassifier(max_iter=4), "tree"),
        (xgboost.XGBClassifier(**XG), "tree"),
        (make_pipeline(StandardScaler(), xgboost.XGBClassifier(**XG)), "tree"),
        (lightgbm.LGBMClassifier(**LIGHT), "tree"),
        (lightgbm.LGBMClassifier(boosting_type="rf", subsample=0.7, subsample_freq=1, **LIGHT), "tree"),
    ],
    ids=name,
)
@pytest.mark.parametrize("target", [None, 0])
def test_a_binary_model_is_explained_in_log_odds_or_on_request_in_probability(model, method, target):
    model.fit(X, labels(y, (0, 1)))
    position = 1 if target is None else target

    def probability(rows):
        return model.predict_proba(rows)[:, position].astype(float)

    raw = sw.Explainer(model, BACKGROUND, target=target)
    explanation = assert_exact(raw, lambda rows: logit(probability(rows)), ROWS, BACKGROUND, tolerance=1e-5)
    assert (explanation.scale, explanation.method, explanation.target) == ("log-odds", method, position)
    assert explanation.probability(explanation[0].predictions) == pytest.approx(
        probability(ROWS)[0], rel=1e-5
    )

    plain = sw.Explainer(model, BACKGROUND, target=target, output="prediction")
    explanation = assert_exact(plain, probability, ROWS, BACKGROUND, tolerance=1e-6)
    assert (explanation.scale, explanation.method, explanation.probability(0)) == (
        "probability",
        "enumerate",
        None,
    )


@pytest.mark.parametrize(
    ("model", "scale", "method", "ask"),
    [
        (ensemble.RandomForestClassifier(3, random_state=0), "probability", "tree", "predict_proba"),
        (GaussianNB(), "probability", "enumerate", "predict_proba"),
        (lm.LogisticRegression(), "logit", "linear", "decision_function"),
        (ensemble.GradientBoostingClassifier(n_estimators=3), "logit", "tree", "decision_function"),
        (LinearSVC(), "score", "linear", "decision_function"),
    ],
    ids=name,
)
def test_target_picks_a_class_by_its_label(model, scale, method, ask):
    model.fit(X, labels(y, ("low", "mid", "high")))
    explainer = sw.Explainer(model, BACKGROUND, target="low")
    explanation = assert_exact(explainer, lambda rows: getattr(model, ask)(rows)[:, 1], ROWS, BACKGROUND)
    assert (explanation.scale_label, explanation.method) == (f"{scale} of 'low'", method)
    for wrong in (None, "lowest", 1):
        with pytest.raises(ValueError, match="'high', 'low', 'mid'"):
            sw.Explainer(model, BACKGROUND, target=wrong)


@pytest.mark.parametrize(
    ("model", "output"), [(LinearSVC(), "prediction"), (SVC(decision_function_shape="ovo"), "raw")]
)
def test_a_classifier_that_gives_only_labels_is_explained_as_one_or_zero(model, output):
    model.fit(X, labels(y, ("low", "mid", "high")))
    explainer = sw.Explainer(model, BACKGROUND, target="mid", output=output)
    assert_exact(explainer, lambda rows: model.predict(rows) == "mid", ROWS, BACKGROUND)


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (lm.PoissonRegressor(), "linear"),
        (lm.GammaRegressor(), "linear"),
        (lm.TweedieRegressor(power=1.5), "linear"),
        (ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=3), "tree"),
        (xgboost.XGBRegressor(objective="reg:tweedie", **XG), "tree"),
        (lightgbm.LGBMRegressor(objective="poisson", **LIGHT), "tree"),
    ],
    ids=name,
)
def test_a_log_link_is_explained_on_the_log_scale_or_on_request_as_it_predicts(model, method):
    model.fit(X, np.exp(y))
    raw = sw.Explainer(model, BACKGROUND)
    assert_exact(raw, lambda rows: np.log(model.predict(rows)), ROWS, BACKGROUND, tolerance=1e-5)
    assert (raw.scale, raw.method) == ("log", method)
    plain = sw.Explainer(model, BACKGROUND, output="prediction")
    assert_exact(plain, model.predict, ROWS, BACKGROUND, tolerance=1e-6)
    assert (plain.scale, plain.method) == ("prediction", "enumerate")


@pytest.mark.parametrize("model", [lm.Ridge(), ensemble.ExtraTreesRegressor(3, random_state=0)], ids=name)
def test_target_picks_one_of_several_outputs(model):
    model.fit(X, np.c_[y, X.a])
    explainer = sw.Explainer(model, BACKGROUND, target=1, output="prediction")
    assert (
        assert_exact(explainer, lambda rows: model.predict(rows)[:, 1], ROWS, BACKGROUND).method
        != "enumerate"
    )
    with pytest.raises(ValueError, match=r"2 outputs\. Choose one with target=: 0, 1"):
        sw.Explainer(model, BACKGROUND)


BOOSTERS = [  # XGBoost's objective, LightGBM's, classes, target, scale, margin's column, sign
    ("reg:squarederror", "regression", 0, None, "prediction", 0, 1),
    ("binary:logistic", "binary", 2, None, "log-odds", 0, 1),
    ("binary:logistic", "binary", 2, 0, "log-odds", 0, -1),
    ("multi:softprob", "multiclass", 3, 2, "logit", 2, 1),
    ("multi:softmax", "multiclass", 3, 0, "logit", 0, 1),
]


@pytest.mark.parametrize(("xg", "light", "classes", "target", "scale", "column", "sign"), BOOSTERS)
def test_native_boosters_take_the_tree_method(xg, light, classes, target, scale, column, sign):
    answers = labels(y, range(classes)) if classes else y
    common = {"nthread": 1} | ({"num_class": classes} if classes > 2 else {})
    first = xgboost.train({"objective": xg} | common, xgboost.DMatrix(X, answers), 3)
    second = lightgbm.train({"objective": light, "verbose": -1} | common, lightgbm.Dataset(X, answers), 3)
    for booster, margins in [
        (first, lambda rows: first.predict(xgboost.DMatrix(rows[X.columns]), output_margin=True)),
        (second, lambda rows: second.predict(rows[X.columns], raw_score=True)),
    ]:
        background = BACKGROUND[["c", "a", "b"]]
        explainer = sw.Explainer(booster, background, target=target)
        assert (explainer.scale, explainer.method) == (scale, "tree")

        def predict(rows, margins=margins):
            return sign * margins(rows).reshape(len(rows), -1)[:, column]

        assert_exact(explainer, predict, ROWS, background, tolerance=1e-5)


def test_a_native_booster_gives_the_probability_of_its_first_class_too():
    data = lightgbm.Dataset(X, labels(y, (0, 1)))
    booster = lightgbm.train({"objective": "binary", "verbose": -1, "nthread": 1}, data, 3)
    explainer = sw.Explainer(booster, BACKGROUND, target=0, output="prediction")
    assert (
        assert_exact(explainer, lambda rows: 1 - booster.predict(rows), ROWS, BACKGROUND).scale
        == "probability"
    )


def test_predict_proba_as_a_function_keeps_its_classes():
    model = lm.LogisticRegression().fit(X, labels(y))
    explainer = sw.Explainer(model.predict_proba, BACKGROUND[["c", "b", "a"]])
    assert explainer.scale_label == "probability of 'yes'"
    np.testing.assert_allclose(explainer.predict(X), model.predict_proba(X)[:, 1])


def test_a_function_may_name_its_outputs():
    explainer = sw.Explainer(
        lambda d: pd.DataFrame({"sum": d.a + d.b, "product": d.a * d.b}), X, target="product"
    )
    assert_exact(explainer, lambda d: d.a * d.b, ROWS, X)


def test_every_display_names_the_title_the_scale_and_the_units():
    explainer = sw.Explainer(lm.Ridge().fit(X, y), X, title="Rent", units="€")
    for shown in (explainer, explainer(X), explainer(X)[0], explainer.game(X.iloc[0])):
        assert repr(shown).startswith("Rent: prediction, in €\n")
