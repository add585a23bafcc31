"""A view that is drawn again whenever the reader changes one of its controls."""

import warnings
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from tokenbook.locale import _, separators
from tokenbook.views.kit.html import Html, join, note, problem, tag
from tokenbook.views.kit.inputs import Checkboxes, Slider
from tokenbook.views.kit.settings import Settings

Render = Callable[..., Html]

ASSETS = ("words.js", "live.css", "live.js", "limits.js", "keep_keys.js")
ACCESSIBLE = "<tb-accessible></tb-accessible>"  # see live.js
WORKING = "tb-working"  # fades the old picture if the new one is slow to come


class Live:
    """The controls are in `inputs`, and what they now show is in `html`."""

    def __init__(self, render: Render, inputs: dict[str, widgets.Widget]) -> None:
        self.render, self.inputs = render, inputs
        self._output = widgets.HTML().add_class("tb-output")
        self._reset = widgets.Button(description=_("Back to the example")).add_class("tb-reset")
        self._reset.layout.display = "none"
        controls = widgets.Box([*inputs.values(), self._reset]).add_class("tb-controls")
        self.widget = widgets.VBox([controls, self._output]).add_class("tb-live")
        # Bad input is the reader's to mend. Any other fault at this point is the cell's: raise it.
        self.html = self._draw(catch=ValueError)
        self._assets = Html().needs(*ASSETS, *self.html.assets)
        self._assets_output: DisplayHandle | None = None
        self._settings = Settings(getattr(render, "__qualname__", ""), controls)
        self._reset.on_click(lambda _button: self._apply(self._settings.example))
        self._applying = False
        self._put_up(self.html)
        # The browser holds back changes while the kernel is busy, and then sends only the latest.
        # So drawing at once, in the handler, is what keeps fast typing from piling up work.
        for control in inputs.values():
            control.observe(self._update, "value")

    def _draw(self, catch: type[Exception]) -> Html:
        try:
            for control in self.inputs.values():
                if hasattr(control, "check") and control.layout.display != "none":
                    control.check()
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                view = self.render(**{name: each.value for name, each in self.inputs.items()})
        except catch as error:
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            return problem(kind, str(error).partition("\n")[0][:500])
        return join([view, *map(note, dict.fromkeys(str(each.message) for each in caught))])

    def _apply(self, values: list[object]) -> None:
        """Change many controls, and draw once."""
        self._applying = True
        try:
            self._settings.apply(values)
        finally:
            self._applying = False
        self._update()

    def _update(self, _change: object = None) -> None:
        if self._applying:
            return
        # Not on the output: any change to an HTML widget makes the browser draw it all again.
        self.widget.add_class(WORKING)
        try:
            self.html = self._draw(catch=Exception)
            if self._assets_output:  # only now, so that a text which hangs does not come back
                self._settings.keep()
        except KeyboardInterrupt:
            self.html = problem(_("Interrupted. Change a control to try again."))
        if not set(self.html.assets) <= set(self._assets.assets):
            self._assets = self._assets.needs(*self.html.assets)
            if self._assets_output:
                self._assets_output.update(self._assets_bundle(), raw=True)
        self._reset.layout.display = "none" if self._settings.are_example() else None
        self._put_up(self.html)
        # JupyterLab shows this once the kernel is gone: see sleep.js.
        self.widget.send({"tokenbook_picture": self.example().body()})

    def _put_up(self, html: Html) -> None:
        self.widget.remove_class(WORKING)
        self._output.value = html.body() + ACCESSIBLE

    def waiting(self, message: str) -> None:
        """Say what slow work is going on, so that an old picture is not taken for the answer."""
        self._put_up(tag("p", message, role="status"))

    def example(self) -> Html:
        """What a reader sees where there is no kernel: the view as it stands, and its settings."""
        settings = [
            tag("span", tag("b", _label(control), ":"), " ", tag("bdi", _setting(control)))
            for control in self.inputs.values()
            if control.layout.display != "none" and _setting(control)
        ]
        hint = tag("span", " ", _("Run the notebook to change it."), class_="tb-run-hint")
        heading = tag(
            "p", tag("em", _("A worked example."), hint), tag("br"), join(settings, " · ")
        )
        return tag("div", heading, self.html, class_="tb-example").needs(*self._assets.assets)

    def _assets_bundle(self) -> dict[str, str]:
        return {"text/html": self._assets.head(), "text/plain": ""}

    def _ipython_display_(self) -> None:
        if self._settings.are_example() and self._settings.kept() != self._settings.example:
            self._apply(self._settings.kept())
        # A script inside an HTML widget never runs, so the assets get an output of their own.
        self._assets_output = display(self._assets_bundle(), raw=True, display_id=True)
        bundle = self.widget._repr_mimebundle_()
        display({**bundle, "text/html": self.example().body(), "text/plain": repr(self)}, raw=True)

    def __repr__(self) -> str:
        return f"<live view of {', '.join(self.inputs)}>"


def live(render: Render, /, **inputs: widgets.Widget) -> Live:
    """Show `render(**values)` under the controls, for example `live(show, text=text_box("Hi"))`.

    An exception in `render` becomes one line in place of the view, and a warning a line under it.
    """
    return Live(render, inputs)


def _label(control: Any) -> str:
    return str(getattr(control, "description", "") or getattr(control, "label", "") or _("Input"))


def _setting(control: Any) -> str:
    value = control.label if hasattr(control, "options") else control.value
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(control, Slider):
        return str(control.box.value)
    if isinstance(value, float):
        return separators(str(value))
    if isinstance(control, Checkboxes):
        value = tuple(box.description for box in control.boxes if box.value)
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return text if len(text) <= 200 else text[:200] + "…"
