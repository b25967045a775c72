import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import shapwidget as sw


def test_boston_has_the_published_numbers():
    X, y = sw.datasets.boston()
    assert X.shape == (506, 13)
    assert list(X[["CRIM", "RM", "LSTAT"]].sum()) == pytest.approx([1828.44292, 3180.025, 6402.45], abs=1e-8)
    assert y.sum() == pytest.approx(11401.6)
    assert (y == 50).sum() == 16


def test_every_boston_column_is_described_in_full():
    X, y = sw.datasets.boston()
    meanings = sw.datasets.boston_columns()
    assert list(meanings.index) == [*X.columns, y.name]
    assert meanings["B"] in repr(meanings)
    assert meanings["B"] in meanings._repr_html_()


@pytest.mark.parametrize("load", [sw.datasets.boston, sw.datasets.loans])
def test_editing_a_data_set_leaves_the_next_copy_as_it_was(load):
    X, _ = load()
    before = X.copy()
    X.iloc[0, 0] = -1
    pd.testing.assert_frame_equal(load()[0], before)


def test_loans_have_categories_gaps_and_both_outcomes():
    X, y = sw.datasets.loans()
    assert list(X.select_dtypes("category")) == ["employment", "home", "purpose"]
    assert list(X.columns[X.isna().any()]) == ["credit_score", "years_in_job"]
    assert y.value_counts().to_dict() == {"repaid": 702, "defaulted": 298}


def test_a_large_loan_hurts_a_temporary_worker_far_more():
    X, y = sw.datasets.loans()

    temporary, size = X.employment == "temporary", np.log(X.amount / 16)
    terms = pd.get_dummies(X.fillna(X.mean(numeric_only=True)).drop(columns="amount"), dtype=float)
    terms = ((terms - terms.mean()) / terms.std()).assign(
        others=size * ~temporary, temporary=size * temporary
    )
    *_, of_others, of_temporary = LogisticRegression(C=100).fit(terms, y).coef_[0]
    assert of_temporary < 1.5 * of_others < 0
