"""Plots in one house style. A finished plot is `Html`, so it fits a cell, a live view or a stepper.

>>> ax = axes("words read", "distinct words")
>>> lines = ax.plot([10, 100, 1000], [9, 70, 420], label="English")
>>> show(ax, alt="The curve keeps rising.")
<plot: The curve keeps rising.>
"""

from __future__ import annotations

import io
import warnings
from base64 import b64encode
from typing import TYPE_CHECKING, Any

from tokenbook.locale import _, label, separators
from tokenbook.views.kit.html import Html, tag

if TYPE_CHECKING:  # matplotlib is slow to import, so it waits for the first plot
    from matplotlib.axes import Axes

INK, MUTED, GRID = "#1f2328", "#62666a", "#e4e6e8"
# Okabe and Ito's colours, darkest first. Lines differ in their dashes too.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#62666a"]
DASHES = ["-", "--", "-.", ":"]
PIXELS_PER_INCH = 105
COMPACT = (5.2, 3.1)  # inches; the text of a small figure stays readable when a phone shrinks it

STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 10,
    "grid.color": GRID,
    "legend.edgecolor": "none",
    "svg.fonttype": "none",  # the browser draws the text, and it has a font for every script
    "svg.hashsalt": "tokenbook",  # or the ids inside the picture would be random
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def axes(
    xlabel: str, ylabel: str, title: str = "", *, size: tuple[float, float] = (6.6, 3.4)
) -> Axes:
    """Empty matplotlib axes to draw on. `size` is in inches."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    # "C0" is looked up whenever something is drawn, so this setting has to outlast the call.
    mpl.rcParams["axes.prop_cycle"] = f"cycler(color={COLOURS})"
    with mpl.rc_context(STYLE):
        ax = Figure(size, layout="constrained").add_subplot()
        ax.set(xlabel=label(xlabel), ylabel=label(ylabel), title=label(title))
    return ax


def curves(
    series: dict[str, dict[Any, float]],
    xlabel: str,
    ylabel: str,
    *,
    alt: str,
    log: str = "",
) -> Html:
    """A line for each `{name: {x: y}}`. `log` names the logarithmic axes: "x", "y" or "xy"."""
    ax = axes(xlabel, ylabel, size=COMPACT)
    for number, (name, points) in enumerate(series.items()):
        dashes = DASHES[number % len(DASHES)]
        ax.plot(list(points), list(points.values()), dashes, label=name, linewidth=2)
    if "x" in log:
        ax.set_xscale("log")
    if "y" in log:
        ax.set_yscale("log")
    else:
        ax.set_ylim(bottom=min(0, ax.dataLim.ymin))
    return show(ax, alt=alt)


def show(ax: Axes, *, alt: str) -> Html:
    """The finished plot, with a legend if anything has a label. `alt` says what it shows."""
    import matplotlib as mpl
    from matplotlib.legend import Legend
    from matplotlib.text import Text

    figure = ax.get_figure(root=True)
    assert figure is not None
    picture = io.BytesIO()
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if ax.get_legend_handles_labels()[0] and not ax.get_legend() and not figure.legends:
            ax.legend()
        for legend in figure.findobj(Legend):
            for text in legend.get_texts():
                text.set_text(label(text.get_text()))
        for each in figure.axes:
            _write_numbers_in_full(each)
        for text in figure.findobj(Text):
            text.set(parse_math=False, fontfamily="sans-serif")
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    source = "data:image/svg+xml;base64," + b64encode(picture.getvalue()).decode()
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    image = tag("img", src=source, alt=label(alt), width=width, class_="tb-plot")
    return image.needs("plots.css").named(_("plot: {alt}", alt=label(alt)))


def _write_numbers_in_full(ax: Axes) -> None:
    from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter

    for axis in (ax.xaxis, ax.yaxis):
        if axis.isDefault_majfmt and not axis.have_units():
            axis.set_major_formatter(
                FuncFormatter(lambda value, _place: separators(f"{round(value, 12):,.12g}"))
            )
        if isinstance(axis.get_minor_formatter(), LogFormatter):
            axis.set_minor_formatter(NullFormatter())
