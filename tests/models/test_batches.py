"""Long work: the progress bar, interruption, workers and a cluster."""

import itertools
import pickle
import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import PoissonRegressor

import shapwidget as sw
from shapwidget.display import progress
from shapwidget.models.hybrids import BatchPlan
from tests.models.helpers import numbers

X, y = numbers(40, 10)


def product(rows):
    return rows.to_numpy().prod(axis=1)


def explain_three_ways(n_jobs):
    forest = RandomForestRegressor(10, random_state=0).fit(X, y)
    explainers = [
        sw.Explainer(forest, X, n_jobs=n_jobs),
        sw.Explainer(product, X, n_jobs=n_jobs),
        sw.Explainer(product, X, method="sample", orders=16, n_jobs=n_jobs),
    ]
    return pd.concat([explainer(X[:8]).values for explainer in explainers])


@pytest.fixture(scope="module")
def by_default():
    return explain_three_ways(None)


def test_results_are_the_same_for_any_n_jobs(by_default):
    pd.testing.assert_frame_equal(explain_three_ways(2), by_default, check_exact=True)


def test_a_dask_cluster_does_the_work_and_gives_the_same_results(by_default):
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            **local,
        ) as cluster,
        Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            spread = explain_three_ways(None)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(spread, by_default, check_exact=True)


@pytest.mark.parametrize("model", [RandomForestRegressor(3), PoissonRegressor()], ids=type)
def test_an_explainer_survives_pickling(model):
    explainer = sw.Explainer(model.fit(X, y.abs()), X)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(explainer))(X).values, explainer(X).values)


def test_short_work_is_silent(capsys, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    assert list(progress.run_batches(abs, range(-3, 0), n_jobs=None, advice="")) == [3, 2, 1]
    assert capsys.readouterr().err == ""


def test_long_work_shows_the_time_left_and_how_to_shorten_it_then_clears_the_bar(capsys, monkeypatch):
    expected = sw.Explainer(product, X)(X[:20]).values
    capsys.readouterr()
    monkeypatch.setattr(progress, "monotonic", itertools.count(step=10).__next__)
    pd.testing.assert_frame_equal(sw.Explainer(product, X)(X[:20]).values, expected)
    shown = capsys.readouterr().err
    assert " left" in shown and "smaller background" in shown
    assert shown.split("\r")[-2].isspace()


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_an_interrupt_stops_the_work_and_leaves_the_explainer_usable(n_jobs):
    calls = itertools.count()

    def interrupted_once(rows):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return product(rows)

    explainer = sw.Explainer(interrupted_once, X, n_jobs=n_jobs)
    with pytest.raises(KeyboardInterrupt):
        explainer(pd.concat([X] * 50))
    assert next(calls) < 5000  # of 10,000
    np.testing.assert_array_equal(explainer(X[:2]).values, sw.Explainer(product, X)(X[:2]).values)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=3), st.integers(0, 200))
def test_blocks_cover_a_grid_once_and_none_is_too_large(shape, most):
    covered = np.zeros(shape, int)
    for block in BatchPlan(shape, most):
        covered[block] += 1
        assert 1 <= covered[block].size <= max(most, 1)
    assert (covered == 1).all()


@pytest.mark.parametrize("method", ["enumerate", "sample"])
def test_a_users_model_is_called_from_one_thread_unless_they_ask(method):
    threads = set()

    def model(rows):
        threads.add(threading.get_ident())
        return rows.a * rows.b

    sw.Explainer(model, X, method=method, orders=4)(X[:14])
    assert threads == {threading.get_ident()}
    sw.Explainer(model, X, method=method, orders=4, n_jobs=2)(X[:14])
    assert len(threads) > 1
