"""Pencil-and-paper worksheets. Each kind is a module with the same three names.

`draw(rng)` makes up a problem, or gives `None` if this one would be a poor one.
`lay_out(problem, answer)` puts it on a page, and `TITLE` heads that page.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from tokenbook import locale
from tokenbook.course.publishing import publish
from tokenbook.course.worksheets import bpe_encoding, bpe_training, paper, viterbi, wordpiece, words
from tokenbook.course.worksheets.series import Series
from tokenbook.locale import _
from tokenbook.locale.catalogues import ENGLISH

KINDS = {
    "bpe-training": bpe_training,
    "bpe-encoding": bpe_encoding,
    "wordpiece": wordpiece,
    "viterbi": viterbi,
}
TRANSLATED = ("bpe-training", "bpe-encoding")
RECORD = ".tokenbook-worksheets.json"


def language_of(kind: str) -> str:
    return locale.language() if kind in TRANSLATED else ENGLISH


def make(kind: str, seeds: Iterable[int], secret: bytes | None) -> dict[str, str]:
    """Two documents, by file name: one with a sheet for each seed, and one with their keys."""
    module, series, sheets, keys = KINDS[kind], Series(kind, secret), {}, {}
    with locale.using(language := language_of(kind)):
        title = _(module.TITLE)
        for seed in seeds:
            drawn, label = words.first_good(module.draw, series.rng(seed)), series.label(seed)
            sheets[seed] = paper.sheet(title, label, module.lay_out(drawn, paper.leave_blank))
            keys[seed] = paper.key(title, label, module.lay_out(drawn, paper.fill_in))
        # A class may need the same sheets in two languages, side by side.
        ending = "" if language == ENGLISH else f"-{language}"
        name = f"{kind}-{series.label(paper.span_of(sheets))}{ending}"
        return paper.documents(name, title, sheets.values(), keys.values())


def save(folder: Path, files: Mapping[str, str | bytes]) -> None:
    publish(folder, files, RECORD)
