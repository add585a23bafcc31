"""The reference's training loop, read from its source, for the player to light line by line."""

import inspect
import re
from functools import cache
from textwrap import dedent

from tokenbook.locale import _, pgettext
from tokenbook.reference import bpe
from tokenbook.views.kit.html import Html, join, note, tag
from tokenbook.views.lessons.source import REMARK

LOOP = re.compile(r"^( +)while .*\n(?:\1 .*\n)+", re.MULTILINE)


def training_loop(by: str) -> Html:
    """A line that ends in `# count` is lit in the phase of that name."""
    lines = _source()
    listing = tag("div", *map(_line, lines), class_="bp-loop")
    other_start = note(_("This code starts from the 256 bytes, and the picture from characters."))
    width = f"--columns:{max(map(len, lines))}"
    body = tag("div", listing, None if by == "byte" else other_start, style=width)
    return join([tag("h6", _("The training loop of {module}", module=bpe.__name__)), body])


@cache
def _source() -> list[str]:
    loop = LOOP.search(inspect.getsource(bpe.train))
    assert loop is not None
    return dedent(loop[0]).splitlines()


def _line(line: str) -> Html:
    code, mark, comment = line.partition("# ")
    return tag("p", code, tag("i", mark, pgettext(REMARK, comment)), data_phase=comment or None)
