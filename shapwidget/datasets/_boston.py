"""The Boston housing data of Harrison and Rubinfeld (1978)."""

from html import escape
from importlib.resources import files
from typing import Any

import pandas as pd

_COLUMNS = {
    "CRIM": "Crimes per person in the town",
    "ZN": "Percent of the town's residential land zoned for lots over 25,000 square feet",
    "INDUS": "Percent of the town's land used by businesses other than shops",
    "CHAS": "1 if the tract borders the Charles River, else 0",
    "NOX": "Nitrogen oxides in the air, in parts per 10 million",
    "RM": "Average number of rooms in a home",
    "AGE": "Percent of owner-occupied homes built before 1940",
    "DIS": "Weighted distance to five centres of employment",
    "RAD": "Index of access to the highways that lead into Boston",
    "TAX": "Property tax, in dollars per 10,000 dollars of value",
    "PTRATIO": "Pupils per teacher in the town",
    "B": "1000(Bk − 0.63)², where Bk is the share of Black residents: a premise about segregation",
    "LSTAT": "Percent of residents whom the authors call “lower status”, by their schooling and work",
    "MEDV": "The target: median value of owner-occupied homes, in thousands of dollars, cut off at 50",
}


def boston() -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """506 census tracts around Boston in 1970: 13 features X, and y, the median home value in $1,000.

    A row is a tract, not a house. `boston_columns()` says what each column means.

    Harrison and Rubinfeld (1978) gathered the data to ask what people pay for clean air. The target is
    cut off at 50, where 16 rows sit. Gilley and Pace (1996) correct eight of its values; these are the
    originals, as in the mlxtend package and R's MASS::Boston.

    The column B = 1000(Bk − 0.63)², where Bk is the share of Black residents, builds a premise about
    racial segregation into the data, and Bk can't be recovered from it. scikit-learn (1.2) and shap (0.43)
    removed the data set for that reason, and Fairlearn's guide also faults LSTAT's "lower status". Use it
    to see what a model does with such columns, never to price a home.
    """
    with files(__package__).joinpath("boston.csv").open() as file:
        data = pd.read_csv(file)
    return data.drop(columns="MEDV"), data["MEDV"]


def boston_columns() -> "pd.Series[Any]":
    """What each column of `boston()` means, by name, and last the target."""
    return _Descriptions(_COLUMNS, name="meaning")


class _Descriptions(pd.Series):
    """A Series that shows its text in full, where pandas would cut it at 50 characters."""

    def __repr__(self) -> str:
        return "\n".join(f"{name:8} {meaning}" for name, meaning in self.items())

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = (
            f"<tr><th {left}>{escape(str(name))}</th><td {left}>{escape(str(meaning))}</td></tr>"
            for name, meaning in self.items()
        )
        return f'<table style="margin:0;font-size:1em">{"".join(rows)}</table>'
