"""CatBoost's models, read from their JSON form. That holds all that a prediction depends on.

A split on a categorical column asks for one category, or compares a statistic of the target in each category
(a "CTR") with a border. Either way it parts the categories into two sets. A model stores only their hashes.
"""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.models.libraries import protocol
from shapwidget.models.libraries.protocol import Declined, as_frame, require_known, words
from shapwidget.trees import NONE, Array, CategorySets, Ensemble, Nodes

Codes = dict[int, int]  # from the key of a category to its number in one column

MODELS = words("CatBoost CatBoostRegressor CatBoostClassifier CatBoostRanker")
FIELDS = words("""model_info oblivious_trees trees ctr_data scale_and_bias
    features_info float_features categorical_features ctrs""")
LOSSES_WITH_LINK = ("Poisson", "Tweedie", "RMSEWithUncertainty")  # in a CatBoostRegressor's predict
KEY_FACTOR = 0x4906BA494954CB65**2  # times a category's hash, modulo 2⁶⁴, it is the key of its statistics


def read_trees(model: Any, cls: type, output: int) -> Ensemble:
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise Declined("This CatBoost model computes features of its own from text or embeddings.")
    stored = _as_json(model)
    require_known([*stored, *stored["features_info"]], FIELDS, "The CatBoost model stores the field")
    scale, biases = stored["scale_and_bias"]
    output, keys = min(output, len(biases) - 1), {j: Codes() for j in model.get_cat_feature_indices()}
    trees = [_flat(tree, output) for tree in stored.get("oblivious_trees") or stored["trees"]]
    sizes, (split, first, value, weight) = np.array([len(tree[0]) for tree in trees]), np.hstack(trees)
    split, first = split.astype(np.intp), first.astype(np.intp)
    inner = np.flatnonzero(first != NONE)
    child = (first + (sizes.cumsum() - sizes).repeat(sizes))[inner]
    while not np.array_equal(weight[inner], below := weight[child] + weight[child + 1], equal_nan=True):
        weight[inner] = below  # only leaves store a weight, and each pass gets one level further up

    column, threshold, missing_left, swapped, members = zip(*_splits(stored, keys), strict=True)
    sets = CategorySets.of({k: codes for k, codes in enumerate(members) if codes is not None})
    by_set = inner[np.isin(split[inner], sets.nodes)]
    sets = sets._replace(nodes=by_set, lines=np.searchsorted(sets.nodes, split[by_set]))
    swap = np.take(swapped, split)  # our sets always go left, and CatBoost's may go right
    questions = np.take(column, split), np.array(threshold, "f4")[split], np.take(missing_left, split)
    loss = stored["model_info"].get("params", {}).get("loss_function", {}).get("type", "")
    has_link = cls.__name__ == "CatBoostRegressor" and loss in LOSSES_WITH_LINK
    return Ensemble(
        Nodes(sizes, first + swap, first + ~swap, value, weight, *questions, sets),
        CatBoostEncoding(keys),
        n_outputs=len(biases),
        scale=scale,
        offset=biases[output],
        link=loss if has_link or cls.__name__ == "CatBoostClassifier" else "",
        weight_kind="weights",
    )


def _as_json(model: Any, **options: Any) -> Any:
    with TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "model.json")), format="json", **options)
        return json.loads(path.read_bytes())


def _flat(tree: dict[str, Any], output: int) -> Array:
    """Four lines: each node's split, its first child (the second is next to it), its value and its weight."""
    if "leaf_values" in tree:  # a symmetric tree has one split for each level, and lists the root's last
        levels, n = [split["split_index"] for split in tree["splits"] or []][::-1], len(tree["leaf_weights"])
        lines = np.full((4, 2 * n - 1), NONE, dtype=float)
        lines[:2, : n - 1] = np.repeat(levels, 2 ** np.arange(len(levels))), np.arange(1, 2 * n - 1, 2)
        lines[2:, n - 1 :] = np.reshape(tree["leaf_values"], (n, -1))[:, output], tree["leaf_weights"]
        return lines
    nodes, found = [tree], []
    for node in nodes:  # the list grows as we go through it
        if "split" in node:
            found.append((node["split"]["split_index"], len(nodes), 0, 0))
            nodes += node["left"], node["right"]
        else:
            value = node["value"]
            found.append((NONE, NONE, value[output] if isinstance(value, list) else value, node["weight"]))
    return np.transpose(found)


def _splits(stored: Any, keys: dict[int, Codes]) -> Iterator[tuple[Any, ...]]:
    """By `split_index`: column, threshold, does NaN go left, are the children swapped, and left categories.

    We number the categories that matter in `keys`. Any other goes right.
    """
    features = stored["features_info"]
    for feature in features.get("float_features", []):
        missing_left = not (feature["has_nans"] and feature["nan_value_treatment"] == "AsTrue")
        for border in feature["borders"] or []:
            yield feature["flat_feature_index"], border, missing_left, False, None
    categorical = features.get("categorical_features", [])
    for feature in categorical:
        codes = keys[column := feature["flat_feature_index"]]
        for hashed in feature.get("values", []):
            yield column, 0, False, True, [codes.setdefault(_key(hashed), len(codes))]
    for ctr in features.get("ctrs", []):
        if len(ctr["elements"]) > 1:
            raise Declined("This CatBoost model combines columns in a split. Set max_ctr_complexity=1.")
        codes = keys[column := categorical[ctr["elements"][0]["cat_feature_index"]]["flat_feature_index"]]
        table = stored["ctr_data"][ctr["identifier"]]
        entries = np.array(table["hash_map"], dtype=object).reshape(-1, table["hash_stride"])
        entries = entries[entries[:, 0] != str(2**64 - 1)]  # that key marks an empty slot
        own = np.array([codes.setdefault(int(key), len(codes)) for key in entries[:, 0]])
        statistic = _statistic(ctr, entries[:, 1:].astype(np.float32), table["counter_denominator"])
        for above in statistic > np.array(ctr["borders"], "f4")[:, None]:
            yield column, 0, False, not above[-1], own[above[:-1] != above[-1]]
    yield 0, 0, False, False, None  # for the leaves, whose split is NONE


def _statistic(ctr: Any, counts: Array, rows: int) -> Array:
    """A CTR of each category, and last of an unseen one. CatBoost computes it in float32."""
    counts, k = np.pad(counts, ((0, 1), (0, 0))), ctr["target_border_idx"]
    parts = {  # the target's ranges above a border, or one range; a part of all rows; or a sum and a count
        "Borders": (counts[:, k + 1 :].sum(axis=1), counts.sum(axis=1)),
        "Buckets": (counts[:, k : k + 1].sum(axis=1), counts.sum(axis=1)),
        "Counter": (counts[:, 0], np.float32(rows)),
        "BinarizedTargetMeanValue": (counts[:, 0], counts[:, -1]),
    }
    # A GPU's names for the same arithmetic.
    parts |= {"FeatureFreq": parts["Counter"], "FloatTargetMeanValue": parts["BinarizedTargetMeanValue"]}
    part, whole = parts[ctr["ctr_type"]]
    mean = (part + ctr["prior_numerator"]) / (whole + ctr["prior_denomerator"])  # CatBoost's spelling
    return np.asarray((mean + ctr["shift"]) * ctr["scale"])


def _key(hashed: int) -> int:
    return int(np.int64(hashed).astype(np.int32)) * KEY_FACTOR % 2**64


def _keys_of(texts: set[str]) -> dict[str, int]:
    """CatBoost lists the hashes of a table's categories only in a saved model, so we fit an empty one."""
    from catboost import CatBoostRegressor, Pool

    if not texts:
        return {}
    empty = CatBoostRegressor(iterations=1, depth=0, verbose=0, allow_writing_files=False, thread_count=1)
    empty.fit([["a"], ["b"]], [0, 1], cat_features=[0])
    listed = _as_json(empty, pool=Pool([[text] for text in texts], cat_features=[0]))["features_info"]
    found = {each["value"]: _key(each["hash"]) for each in listed["cat_features_hash"]}
    # Of two texts that share a hash, only one is listed.
    return found | _keys_of(texts - found.keys())


class CatBoostEncoding(protocol.Encoding):
    """We learn a category's hash from CatBoost when a table first holds that category."""

    def __init__(self, keys: dict[int, Codes]) -> None:
        super().__init__(np.float32)
        self._keys, self._key_of = keys, dict[str, int]()

    def categories(self, table: Any) -> Mapping[int, Any]:
        """None stands for a category that no table has held so far."""
        labels = {key: text for text, key in self._key_of.items()}
        return {j: [labels.get(key) for key in codes] for j, codes in self._keys.items()}

    def as_input(self, values: Array) -> Array:
        return values.astype(int)  # CatBoost takes no float as a category

    def fitted_dtypes(self, rows: pd.DataFrame) -> Mapping[int, Any]:
        return {j: np.dtype(int if rows.iloc[:, j].dtype.kind in "fib" else object) for j in self._keys}

    def __call__(self, table: Any, used: Array) -> Array:
        table = as_frame(table).copy() if self._keys else table
        for j, codes in self._keys.items():
            places, values = pd.factorize(table.iloc[:, j], use_na_sentinel=False)
            texts = [x if isinstance(x, str) else str(int(x)) for x in values]
            self._key_of |= _keys_of(set(texts) - self._key_of.keys())
            table.isetitem(j, np.array([codes.get(self._key_of[text], np.nan) for text in texts])[places])
        return protocol.Encoding(self.dtype)(table, used)


class CatBoost(protocol.Library):
    tree_readers = dict.fromkeys(MODELS, read_trees)

    def require_usable(self, model: Any) -> None:
        if hasattr(model, "is_fitted") and not model.is_fitted():
            raise ValueError(protocol.NOT_FITTED)

    def column_names(self, model: Any, given: list[str]) -> Any:
        return model.feature_names_

    def n_features(self, model: Any) -> int:
        """A model that was loaded from a file has no `n_features_in_`."""
        return len(model.feature_names_ or ())

    def classes(self, model: Any) -> list[Any] | None:
        """The plain CatBoost class predicts margins, never labels."""
        return None if type(model).__name__ == "CatBoost" else super().classes(model)

    def raw_scorer(self, model: Any, call: protocol.Call) -> protocol.Predict | None:
        has_link = type(model).__name__ in ("CatBoostClassifier", "CatBoostRegressor")
        return partial(call, "predict", prediction_type="RawFormulaVal") if has_link else None
