"""The browser's one Shapley routine is tested against js/test/vectors.json. Run this module to rewrite it."""

import json
import random
from fractions import Fraction

import shapwidget as sw
from tests.widgets.typecheck import JS

VECTORS = JS / "test/vectors.json"


def vectors():
    draw = random.Random(0)
    for n in range(1, 6):
        for largest, denominators in [(20, [1]), (99, [1, 2, 3, 7, 10]), (10**22, [1])]:
            payoffs = [
                Fraction(draw.randint(-largest, largest), draw.choice(denominators)) for _ in range(2**n)
            ]
            values = sw.shapley(sw.Game.from_array(payoffs), fractions=True)
            yield {"payoffs": list(map(str, payoffs)), "values": list(map(str, values))}


def test_the_browsers_vectors_are_what_python_computes():
    assert json.loads(VECTORS.read_text()) == list(vectors())


if __name__ == "__main__":
    VECTORS.write_text("[\n" + ",\n".join(map(json.dumps, vectors())) + "\n]\n")
