"""Let a live view carry on with the tokenizers that this computer has."""

from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.getipython import get_ipython

import tokenbook as tb
from tokenbook.locale import N_, _
from tokenbook.views.kit import recorded

LEFT_OUT = N_("Left out:")  # the tests report a cell that prints one of these as skipped
NO_EXAMPLE = N_("Left out: this example.")

shell = get_ipython()
if shell:
    recorded.install(shell)


def available(*names: str) -> "dict[str, tb.Tokenizer]":
    """Those of the named tokenizers that can be loaded, by name.

    If any cannot, a lesson's cell first shows its recorded result, which had them all.
    """
    loaded, missing = {}, {}
    for name in names:
        try:
            loaded[name] = tb.load(name)
        except tb.Unavailable as error:
            missing[name] = str(error)
    if missing:
        reason = next(iter(missing.values()))
        if outputs := recorded.recording(recorded.running(shell)):
            recorded.show(outputs, reason)
            reason = _("What follows runs here, with the rest.")
        print(f"{_(LEFT_OUT)} {', '.join(missing)}. {reason}")
    return loaded


@contextmanager
def if_available() -> Iterator[None]:
    """Give up on the rest of the block if it needs something that cannot be had."""
    try:
        yield
    except (tb.Unavailable, ModuleNotFoundError) as error:
        print(f"{_(NO_EXAMPLE)} {error}")  # in one piece: Pyodide sends each as an output


def fell_short(outputs: list[recorded.Output]) -> str | None:
    """What a cell with these outputs said, if it could not do all that it was asked to."""
    for output in outputs:
        data = output.get("data", {})
        for line in "".join(output.get("text") or data.get("text/plain", "")).splitlines():
            if line.startswith((LEFT_OUT, _(LEFT_OUT), _(NO_EXAMPLE), recorded.RECORDED)):
                return line
    return None
