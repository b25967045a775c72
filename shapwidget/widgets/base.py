"""What every widget shares: the bundle, questions from the browser, saved pages and still pictures."""

import base64
import inspect
import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import anywidget
import pandas as pd
from traitlets import Bool, Dict, Float, Int, List, TraitError, TraitType, Unicode, validate

from shapwidget.display import number, quoted, say
from shapwidget.games import Game
from shapwidget.models import Explainer, Explanation
from shapwidget.widgets.encoding import to_json
from shapwidget.widgets.page import language_for, read_bundle, standalone_page


class StateError(TraitError, ValueError):
    """A value that a trait refuses. ipywidgets expects a TraitError, and our callers a ValueError."""


class Panels(TraitType[list[str], Iterable[str] | None]):
    """The trait that names the parts of a view to show. None stands for all. See js/src/shared/panels.tsx."""

    def __init__(self, *names: str) -> None:
        super().__init__(list(names))
        self.names = names

    def validate(self, widget: Any, value: Any) -> list[str]:
        if value is None:
            return list(self.names)
        wanted = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        if not wanted or any(name not in self.names for name in wanted):
            raise StateError(
                f"panels takes one or more of {quoted(self.names)} in {type(widget).__name__}, not {value!r}."
            )
        return [name for name in self.names if name in wanted]


class Preview(NamedTuple):
    """The numbers that stand for a widget where it can't run: in its repr and its PNG."""

    values: "pd.Series[float]"
    title: str
    label: str
    features: bool
    exact: bool = True


def values_label(source: Game | Explainer | Explanation) -> str:
    """What a preview's bars measure."""
    if scale := getattr(source, "scale_label", None):
        return say("SHAP values ({scale})", scale=scale)
    return say("Shapley values, in {units}", units=source.units) if source.units else say("Shapley values")


class BundledWidget(anywidget.AnyWidget):
    """A subclass names its folder in `_view` and writes `_still`, and `_answer` if its view asks."""

    _view: ClassVar[str]
    _language: Any = Dict().tag(sync=True)
    # The browser keeps its latest replies here, so that they are saved with the notebook.
    _replies = Dict(Unicode()).tag(sync=True)
    _id = Unicode().tag(sync=True)  # so that a view can find itself in Jupyter's widget manager
    _resume = Unicode().tag(sync=True)
    _ipython_display_ = None  # ipywidgets 7 would display through this, and leave out `_still`

    def __init_subclass__(cls, **options: Any) -> None:
        if "_view" in vars(cls):
            script, cls._css = read_bundle(cls._view)
            cls._esm = f"{script}export default shapwidget.{cls._view}.widget;"
        super().__init_subclass__(**options)

    def __init__(self, **traits: Any) -> None:
        if unknown := [name for name in traits if not self.has_trait(name)]:
            known = [name for name in inspect.signature(type(self)).parameters if name != "traits"]
            raise TypeError(
                f"{type(self).__name__} has no option {quoted(unknown)}. It takes {quoted(known)}."
            )
        super().__init__(**{"_language": language_for(self._esm), "_resume": how_to_resume(), **traits})
        self._id = self.model_id
        self.on_msg(self._on_question)

    def __setattr__(self, name: str, value: Any) -> None:
        try:
            super().__setattr__(name, value)
        except TraitError as error:
            raise StateError(str(error)) from None

    def _saved_json(self, more: Iterable[dict[str, Any]] = ()) -> str:
        """What a bundle's `mount` takes: the traits, and the replies to the saved questions and to `more`."""
        replies = [self._reply(to_json(question)) for question in (*self._saved_questions(), *more)]
        for reply in replies:
            if "error" in reply:  # a model's message may quote data that the page doesn't show
                reply["error"] = reply["error"].partition(":")[0]
        return to_json({"state": self._saved_state(), "replies": replies})

    def _answer(self, question: dict[str, Any]) -> Any:
        """Answer `useAnswer(question)` in the view, by its `kind`, with JSON values and bytes."""
        raise NotImplementedError

    def _saved_questions(self) -> Iterable[dict[str, Any]]:
        """The questions whose answers go into a saved page."""
        return ()

    def _saved_state(self) -> dict[str, Any]:
        """The traits that go into a saved page."""
        return self._view_state()

    def _view_state(self) -> dict[str, Any]:
        """The synced traits, less those that only a notebook needs."""
        left_out = {"_esm", "_css", "_anywidget_id", "_id", "_replies", "_resume"}
        left_out.update(anywidget.AnyWidget.class_trait_names())
        return dict(self.get_state([name for name in self.keys if name not in left_out]))

    def _reply(self, question: str) -> dict[str, Any]:
        try:
            return {"question": question, "answer": self._answer(json.loads(question))}
        except Exception as error:  # The user's model may raise anything, and no cell is there to show it.
            return {"question": question, "error": f"{type(error).__name__}: {error}"}

    def _on_question(self, _widget: Any, message: dict[str, str], _buffers: Any) -> None:
        try:
            reply = self._reply(message["question"])
        except KeyboardInterrupt:  # With no reply, the view would wait for ever.
            reply = {"question": message["question"], "interrupted": True}
        self.send(to_json(reply))

    def _still(self) -> dict[str, Any]:
        """What stands for the widget where it can't run, by MIME type."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return {**data, **self._still()}, metadata


def how_to_resume() -> str:
    """The line under an output whose kernel is gone."""
    return say(
        "This is from an earlier session. "
        "To continue, run the cells again, from the last “import shapwidget” above."
    )


class Widget(BundledWidget):
    """A widget that shows Shapley values. A subclass also writes `_preview`."""

    def save_html(self, path: str | PathLike[str]) -> None:
        """Write the widget, as it stands, to one file that needs no kernel and no network.

        Parameters
        ----------
        path : str or path
            The HTML file to write. One that exists is replaced.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     page = pathlib.Path(folder, "job.html")
        ...     sw.OrderWidget(sw.games.part_time_job()).save_html(page)
        ...     page.exists()
        True
        """
        page = standalone_page(self._preview().title, self._view, self._saved_json(), self._language["code"])
        Path(path).expanduser().write_text(page, encoding="utf-8")

    def _preview(self) -> Preview:
        raise NotImplementedError

    def __repr__(self) -> str:
        preview = self._preview()
        sign = "=" if preview.exact else "≈"
        values = [f"{name} {sign} {number(value)}" for name, value in preview.values.items()]
        return f"{type(self).__name__}({', '.join([repr(preview.title), *values])})"

    def _still(self) -> dict[str, Any]:
        from shapwidget.plots.preview import preview_png  # matplotlib is slow to load

        return {"image/png": base64.b64encode(preview_png(**self._preview()._asdict())).decode()}


class PlayedWidget(Widget):
    """A widget with Reset, Back, Step, Play and All. A subclass validates `step` against its own end."""

    step = Int(0, min=0).tag(sync=True)
    speed = Float(1.0).tag(sync=True)
    playing = Bool(False).tag(sync=True)
    # js/src/shared/playback.ts describes these. A subclass adds 1 to `_serial` when it starts a new game.
    _serial = Int().tag(sync=True)
    _stamp = List([0, 0]).tag(sync=True)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take changes from the browser, unless they were made in an earlier game. ipywidgets calls this."""
        if sync_data.get("_stamp", [self._serial])[0] == self._serial:
            super().set_state(sync_data)
        else:
            self.send_state(list(sync_data))

    def send_state(self, key: Any = None) -> None:
        """A new game goes with every trait: the browser may have changed one, and Python not yet know."""
        super().send_state(list(self._view_state()) if key and "_serial" in key else key)

    @validate("speed")
    def _check_speed(self, proposal: Any) -> float:
        if not 0.1 <= proposal.value <= 20:
            raise StateError(
                f"speed must be from 0.1 to 20, where 1 is the usual pace, not {proposal.value!r}."
            )
        return float(proposal.value)

    def _saved_state(self) -> dict[str, Any]:
        return {**super()._saved_state(), "playing": False}
