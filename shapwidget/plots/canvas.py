"""What the plots share: the Axes, its labels and notes, and the colour bar."""

from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize, to_rgb
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator

from shapwidget.models import Explanation
from shapwidget.plots.colors import DARK, LIGHT
from shapwidget.plots.lettering import as_typed, wrapped

NAME_WIDTH = 30  # Letters on a line of a feature's name.


class Canvas:
    """An Axes to draw on: the user's, or a new one. `rows` names the rows of a plot that has them."""

    def __init__(self, ax: Axes | None, rows: Sequence[str] = ()) -> None:
        if ax is not None and not isinstance(ax, Axes):
            raise TypeError(f"ax is one matplotlib Axes, such as axes[0], not {type(ax).__name__!r}.")
        names = [wrapped(name, NAME_WIDTH) for name in rows]
        self.ax = ax or _new_axes(names)
        _keep_labels_inside(self.ax)
        self.ink = self.ax.xaxis.label.get_color()
        self.palette = DARK if sum(to_rgb(self.ink)) > 1.8 else LIGHT
        self.ax.spines[["top", "right"]].set_visible(False)
        self.ax.set_axisbelow(True)
        self._notes: list[str] = []
        if names:
            self._name_rows(names)

    def _name_rows(self, names: list[str]) -> None:
        self.ax.set_yticks(range(len(names)), names, **as_typed())
        self.ax.set_ylim(len(names) - 0.4, -0.6)
        self.ax.tick_params(axis="y", which="both", left=False, right=False)
        self.ax.tick_params(axis="x", which="both", top=False)
        self.ax.spines["left"].set_visible(False)
        self.ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        self.ax.ticklabel_format(axis="x", useOffset=False)
        self.ax.yaxis.grid(False)
        if not rcParams["axes.grid"]:
            self.ax.xaxis.grid(True, color=self.ink, alpha=0.1)

    def write_beside(self, x: float, row: int, text: str, **style: Any) -> Annotation:
        """A figure to the right of a bar, on a backing that keeps lines from running through it."""
        backing = {"facecolor": self.ax.get_facecolor(), "linewidth": 0, "pad": 1}
        place = {"xytext": (6, 0), "textcoords": "offset points", "va": "center_baseline"}
        return self.ax.annotate(text, (x, row), bbox=backing, **place, **as_typed(), **style)

    def ramp(self) -> Colormap:
        colors = LinearSegmentedColormap.from_list("feature value", self.palette.ramp)
        return colors.with_extremes(bad=self.palette.missing)

    def color_bar(self, label: str, ends: Sequence[str]) -> None:
        # An inset takes no room from a neighbouring plot, and goes when the Axes is cleared.
        inset = self.ax.inset_axes((1.03, 0.2, 0.022, 0.6))
        bar = self.ax.figure.colorbar(ScalarMappable(Normalize(0, 1), self.ramp()), cax=inset)
        bar.set_ticks([0, 1], labels=ends, **as_typed())
        bar.set_label(wrapped(label, NAME_WIDTH), labelpad=-8, **as_typed())
        inset.tick_params(length=0)
        inset.spines[:].set_visible(False)

    def note(self, sentence: str) -> None:
        self._notes.append(sentence)

    def finish(self, explanation: Explanation, xlabel: str) -> Axes:
        """Write the title, the axis label and the notes, of which an estimate's comes first."""
        ax = self.ax
        # Layout engines make room for these texts' height only, so each is wrapped to the plot's width.
        names = max(max(map(len, name.get_text().split("\n"))) for name in ax.get_yticklabels())
        letters = max(
            24, int(ax.bbox.width / ax.figure.dpi * 72 / (0.52 * rcParams["font.size"]) - names / 2)
        )
        if explanation.title:
            ax.set_title(wrapped(explanation.title, int(letters * 0.8)), **as_typed())
        ax.set_xlabel(wrapped(xlabel, letters), **as_typed())
        notes = ([] if explanation.exact else ["The shares are estimates, not exact values."]) + self._notes
        if notes:
            ax.annotate(
                wrapped(" ".join(notes), int(letters * 1.15), lines=12),
                (0.5, 0),
                xycoords=ax.xaxis.label,
                xytext=(0, -6),
                textcoords="offset points",
                ha="center",
                va="top",
                size="small",
                color=self.palette.muted,
                **as_typed(),
            )
        return ax


def _new_axes(names: list[str]) -> Axes:
    """A figure of the user's usual size, made taller or wider as its rows and their names need."""
    import matplotlib.pyplot as plt  # Not sooner: a widget's still picture needs no backend.

    width, height = rcParams["figure.figsize"]
    line = rcParams["font.size"] / 72
    if names:
        lines = max(name.count("\n") + 1 for name in names)
        height = line * (8 + len(names) * (1 + 1.2 * lines))
        width += line * 0.6 * max(0, min(NAME_WIDTH, max(map(len, names))) - 16)
    return plt.subplots(figsize=(max(width, 42 * line), height), layout="constrained")[1]


def _keep_labels_inside(ax: Axes) -> None:
    """Let a figure that the user has not laid out make room for long names."""
    figure, cell = ax.figure.figure, ax.get_subplotspec()
    sides = ("left", "right", "top", "bottom", "wspace", "hspace")
    adjusted = any(getattr(figure.subplotpars, side) != rcParams[f"figure.subplot.{side}"] for side in sides)
    on_plain_grid = (
        cell is not None
        and all(other.get_subplotspec() for other in figure.axes)
        and not cell.get_topmost_subplotspec().get_gridspec().locally_modified_subplot_params()
    )
    if ax.figure is figure and figure.get_layout_engine() is None and on_plain_grid and not adjusted:
        figure.set_layout_engine("tight")
