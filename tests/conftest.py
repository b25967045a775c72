import pytest
from hypothesis import settings

import shapwidget as sw

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def boston():
    return sw.datasets.boston()


@pytest.fixture(scope="session")
def boston_forest(boston):
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.model_selection import train_test_split

    X_train, _, y_train, _ = train_test_split(*boston, test_size=0.2, random_state=42)
    return RandomForestRegressor(n_estimators=100, n_jobs=-1, random_state=42).fit(X_train, y_train)
