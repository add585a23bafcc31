"""Where each language's edition is on the site."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenbook.course.translation.editions import has_edition
from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import ENGLISH


@dataclass(frozen=True)
class Edition:
    language: str
    folder: str = ""  # of its pages: "de/", or "" at the top of the site

    @property
    def work(self) -> str:
        """Its folder in JupyterLite. Readers' work is in it, so it is the same on every site."""
        return "" if self.language == ENGLISH else f"{self.language}/"

    def language_of(self, name: str) -> str:
        is_translated = name.endswith(".ipynb") and has_edition(name, self.language)
        return self.language if is_translated else ENGLISH

    def from_top(self, address: str, seen_from: str) -> str:
        """The link to an address in the whole site, on a page of this edition."""
        return relative(address, self.folder + seen_from)

    def notebook(self, name: str, seen_from: str) -> str:
        return self.from_top(f"run/lab/index.html?path={self.work}{name}", seen_from)


def chosen(languages: Sequence[str] | None) -> list[Edition]:
    """The first is at the top. English is always among them."""
    codes = map(catalogues.known, [*(languages or catalogues.languages()), ENGLISH])
    first, *others = dict.fromkeys(codes)
    return [Edition(first), *(Edition(code, f"{code}/") for code in others)]


def relative(address: str, seen_from: str) -> str:
    """Links are relative, so the site works in any folder of a server, or with no server."""
    return "../" * seen_from.count("/") + address
