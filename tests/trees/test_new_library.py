"""The steps of "Add a library" in docs/trees.md, for a library whose models have one split."""

import numpy as np

import shapwidget as sw
from shapwidget.models.libraries import LIBRARIES
from shapwidget.models.libraries.protocol import Encoding, Library, require_known
from shapwidget.trees import NONE, CategorySets, Ensemble, Nodes

BACKGROUND = np.array([[9.0, 0.0], [9.0, 1.0], [9.0, 2.0], [9.0, 3.0]])


class Stump:
    __module__ = "stumps"  # as if it were imported from there

    def __init__(self, column, threshold):
        self.column, self.threshold = column, threshold

    def predict(self, X):
        return np.where(X[:, self.column] < self.threshold, 10.0, 30.0)


def read_stump(model, cls, output):
    require_known(vars(model), {"column", "threshold"}, "The model has the setting")
    nodes = Nodes(  # the root, and its two leaves
        tree_sizes=np.array([3]),
        left=np.array([1, NONE, NONE]),
        right=np.array([2, NONE, NONE]),
        value=np.array([0.0, 10.0, 30.0]),
        weight=np.array([2.0, 1.0, 1.0]),
        column=np.array([model.column, 0, 0]),
        threshold=np.array([model.threshold, 0.0, 0.0]),
        missing_left=np.zeros(3, dtype=bool),
        sets=CategorySets.of({}),
    )
    return Ensemble(nodes, Encoding(), n_outputs=1, strict=True)


class Stumps(Library):
    tree_readers = {"Stump": read_stump}  # noqa: RUF012


def test_a_new_library_gets_the_tree_method_and_declines_what_it_does_not_know(monkeypatch):
    model = Stump(column=1, threshold=1.0)
    assert sw.Explainer(model, BACKGROUND).method == "enumerate"
    monkeypatch.setitem(LIBRARIES, "stumps", Stumps())
    explanation = sw.Explainer(model, BACKGROUND)([[0, 0.5], [0, 1]])
    assert explanation.method == "tree"
    assert explanation.values.to_numpy().tolist() == [[0, 10 - 25], [0, 30 - 25]]
    model.smoothing = 0.1
    assert "smoothing" in sw.Explainer(model, BACKGROUND).declined["tree"]
