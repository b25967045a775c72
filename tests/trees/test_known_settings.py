"""A reader takes only what it knows, and says why it declines the rest."""

import itertools
import json
import re

import lightgbm
import numpy as np
import pytest
import xgboost
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble
from sklearn._loss import HalfPoissonLoss
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, PoissonRegressor, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import all_estimators
from xgboost import XGBRegressor

import shapwidget as sw
from shapwidget.models import libraries as readers
from shapwidget.models.libraries import meta_estimators
from shapwidget.models.libraries.protocol import Declined
from tests.trees.checks import assert_exact, numbers

X, y = numbers(80)
LIGHT = {"n_estimators": 3, "min_child_samples": 3, "verbose": -1, "n_jobs": 1}
SKLEARN = dict(all_estimators())
SETTINGS = (
    dict.fromkeys(readers.sklearn.TREE_READERS, readers.sklearn.TREE_SETTINGS)
    | dict.fromkeys(readers.sklearn.LINEAR_MODELS, readers.sklearn.LINEAR_SETTINGS)
    | dict.fromkeys(meta_estimators.STEPS | meta_estimators.AVERAGES, meta_estimators.SETTINGS)
)


def test_every_setting_of_scikit_learn_is_known():
    new = {name: set(SKLEARN[name]._get_param_names()) - SETTINGS[name] for name in SETTINGS.keys() & SKLEARN}
    assert {name: settings for name, settings in new.items() if settings} == {}
    assert SETTINGS.keys() - SKLEARN <= {"PassiveAggressiveClassifier", "PassiveAggressiveRegressor"}


def test_every_loss_of_scikit_learns_boosting_is_known():
    names = [name for name in readers.sklearn.TREE_READERS if "Boosting" in name]
    losses = {loss for name in names for loss in SKLEARN[name]._parameter_constraints["loss"][0].options}
    assert losses == readers.sklearn.LOSSES


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_every_setting_and_objective_of_xgboost_is_known():
    for name in readers.xgboost.MODELS - {"Booster"}:
        assert getattr(xgboost, name)().get_params().keys() - readers.xgboost.SETTINGS == set()
    with pytest.raises(xgboost.core.XGBoostError) as error:
        xgboost.train({"objective": "?"}, xgboost.DMatrix(X, y), 1)
    offered = {line.split()[-1] for line in str(error.value).splitlines() if "candidate" in line}
    assert "reg:squarederror" in offered
    assert offered - readers.xgboost.OBJECTIVES == set()


def test_every_setting_of_lightgbm_is_known():
    aliases = lightgbm.basic._ConfigAliases._get_all_param_aliases()
    assert aliases.keys() - readers.lightgbm.SETTINGS == set()
    known = readers.lightgbm.SETTINGS.union(*aliases.values())
    for name in readers.lightgbm.WRAPPERS:
        assert getattr(lightgbm, name)().get_params().keys() - known == set()


def assert_declined(model, reason, method="tree", **options):
    with pytest.raises(ValueError, match=reason):
        sw.Explainer(model, X[:8], method=method, **options)
    assert sw.Explainer(model, X[:8], **options).method == "enumerate"


@pytest.mark.parametrize(
    ("model", "gains", "method"),
    [
        (DecisionTreeRegressor(), DecisionTreeRegressor, "tree"),
        (XGBRegressor(n_estimators=2, n_jobs=1), xgboost.XGBModel, "tree"),
        (LGBMRegressor(**LIGHT), LGBMRegressor, "tree"),
        (Ridge(), Ridge, "linear"),
        (make_pipeline(StandardScaler(), Ridge()), StandardScaler, "linear"),
    ],
)
def test_a_new_setting_is_declined_unless_it_is_off(model, gains, method, monkeypatch):
    model.fit(X, y)
    names = gains._get_param_names()
    monkeypatch.setattr(gains, "_get_param_names", classmethod(lambda _: [*names, "oblique"]))
    monkeypatch.setattr(gains, "oblique", None, raising=False)
    assert sw.Explainer(model, X[:8]).method == method
    monkeypatch.setattr(gains, "oblique", "auto")
    assert_declined(model, "has the setting 'oblique'", method)


def test_a_new_field_or_objective_in_a_stored_model_is_declined(monkeypatch):
    light, extreme = LGBMRegressor(**LIGHT).fit(X, y), XGBRegressor(n_estimators=2, n_jobs=1).fit(X, y)
    text, stored = light.booster_.model_to_string(), json.loads(extreme.get_booster().save_raw("json"))
    for old, new in [("shrinkage=", "twist="), ("objective=regression", "objective=twist")]:
        changed = text.replace(old, new)
        monkeypatch.setattr(lightgbm.Booster, "model_to_string", lambda *_, changed=changed, **__: changed)
        assert_declined(light, "'twist'")
    for old, new in [("loss_changes", "twist"), ("reg:squarederror", "twist")]:
        changed = json.dumps(stored).replace(old, new)
        monkeypatch.setattr(xgboost.Booster, "save_raw", lambda *_, changed=changed: changed)
        assert_declined(extreme, "'twist'")


def subclass(parent, method):
    """It acts as its parent does on every row that is tried, so only a look at the class can tell."""
    return type("Own", (parent,), {method: lambda self, rows: getattr(parent, method)(self, rows)})


BOOSTING = {"n_estimators": 2}
DECLINED = {
    "linear model, and not one value": (LGBMRegressor(**LIGHT, linear_tree=True), y),
    "pred_early_stop": (LGBMClassifier(**LIGHT, pred_early_stop=True), y > 0),
    "first guess": (ensemble.GradientBoostingRegressor(**BOOSTING, init=LinearRegression()), y),
    "has the loss": (ensemble.HistGradientBoostingRegressor(max_iter=2, loss=HalfPoissonLoss()), abs(y)),
    "AdaBoostRegressor is none of the tree models": (ensemble.AdaBoostRegressor(n_estimators=2), y),
    "replaces the method 'predict'": (subclass(DecisionTreeRegressor, "predict")(), y),
    "'predict' of Pipeline": (subclass(Pipeline, "predict")([("tree", DecisionTreeRegressor())]), y),
    "'transform' of Standard": (
        make_pipeline(subclass(StandardScaler, "transform")(), DecisionTreeRegressor()),
        y,
    ),
    "PCA may mix columns": (make_pipeline(PCA(), DecisionTreeRegressor()), y),
    "FunctionTransformer may mix": (make_pipeline(FunctionTransformer(np.sort), DecisionTreeRegressor()), y),
}


@pytest.mark.parametrize("reason", DECLINED)
def test_the_tree_method_gives_its_true_reason(reason):
    model, target = DECLINED[reason]
    assert_declined(model.fit(X, target), reason)


def test_the_linear_method_gives_its_true_reason():
    assert_declined(SVR().fit(X, y), "kernel 'rbf'", "linear")
    assert_declined(SVC(kernel="linear").fit(X, np.arange(80) % 3), "vote", "linear", target=1)
    assert_declined(subclass(Ridge, "predict")().fit(X, y), "replaces the method", "linear")
    assert_declined(PoissonRegressor().fit(X, abs(y)), "output='raw'", "linear", output="prediction")


def test_other_models_that_are_no_sum_of_trees_are_declined():
    at_random = ensemble.GradientBoostingClassifier(**BOOSTING, init=DummyClassifier(strategy="stratified"))
    patched, mixed = (ensemble.RandomForestRegressor(3).fit(X, y) for _ in range(2))
    patched.estimators_[1].predict = lambda X, check_input: np.zeros(len(X))
    mixed.estimators_[1] = Ridge().fit(X, y)
    for model, reason in [
        (at_random.fit(X, y > 0), "first guess"),
        (ensemble.RandomForestClassifier(2).fit(X, np.c_[y > 0, y > 1]), "several targets"),
        (patched, "replaces the method"),
        (mixed, "holds a Ridge"),
    ]:
        with pytest.raises(Declined, match=reason):
            readers.read_trees(model, 1)


def test_a_subclass_is_read_only_if_it_predicts_as_its_parent_does():
    class Renamed(ensemble.RandomForestRegressor):
        def fit(self, X, y):
            return super().fit(X, y - 1)

    class WithException(ensemble.RandomForestRegressor):
        def predict(self, X):  # no real row is special: only one hybrid in 16 × 20 is
            return super().predict(X) + 100 * (X.to_numpy() == special).all(axis=1)

    special = [*X.iloc[-1, :2], *X.iloc[0, 2:]]
    assert_exact(Renamed(3).fit(X, y), X[:20], X[-1:])
    assert_exact(WithException(3).fit(X, y), X[:20], X[-1:], method="enumerate")


@pytest.mark.parametrize("reason", ["linear model, and not one value", "first guess"])
def test_a_declined_model_is_still_explained_exactly(reason):
    model, target = DECLINED[reason]
    assert_exact(model.fit(X, target), X[:20], X[-2:], method="enumerate")


def test_the_repr_and_the_progress_bar_say_why_a_tree_model_is_enumerated(capsys, monkeypatch):
    model = DecisionTreeRegressor().fit(X, y)
    assert "tree method" not in repr(sw.Explainer(model, X)) + repr(sw.Explainer(SVR().fit(X, y), X))
    monkeypatch.setattr(readers.sklearn, "TREE_SETTINGS", readers.sklearn.TREE_SETTINGS - {"splitter"})
    monkeypatch.setattr("shapwidget.display.progress.monotonic", itertools.count(step=10).__next__)
    monkeypatch.setattr("shapwidget.models.methods.enumerate.BATCH", 16)
    explainer = sw.Explainer(model, X[:9])
    explainer(X[:1])
    for shown in repr(explainer), capsys.readouterr().err:
        assert "The tree method can't be used. This DecisionTreeRegressor has the setting 'splitter'" in shown


def test_the_stored_forms_of_older_versions_are_read(monkeypatch):
    """XGBoost 1.7 has no list of rounds, and LightGBM 4.3 gives no count for a lone leaf."""
    extreme = XGBRegressor(n_estimators=20, early_stopping_rounds=1, n_jobs=1)
    extreme.fit(X[:40], y[:40], eval_set=[(X[40:], y[40:])], verbose=False)
    stored = json.loads(extreme.get_booster().save_raw("json"))
    del stored["learner"]["gradient_booster"]["model"]["iteration_indptr"]
    monkeypatch.setattr(xgboost.Booster, "save_raw", lambda *_: json.dumps(stored))
    light = LGBMRegressor(**LIGHT).fit(X, np.full(len(X), 2))
    text = re.sub("leaf_count=.*", "leaf_count=", light.booster_.model_to_string())
    monkeypatch.setattr(lightgbm.Booster, "model_to_string", lambda *_, **__: text)
    for model in extreme, light:
        explanation = sw.PathExplainer(model)(X)
        totals = explanation.base_value + explanation.values.sum(axis=1)
        np.testing.assert_allclose(totals, model.predict(X), atol=1e-5)
