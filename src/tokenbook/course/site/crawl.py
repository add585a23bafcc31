"""Decide what is published: the notebooks, and whatever their links may lead to."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tokenbook import locale
from tokenbook.course import notebooks, stubs
from tokenbook.course.copying import FOR_TEACHERS, PACKAGE, course_folder
from tokenbook.course.notebooks import INDEX
from tokenbook.course.site.cells import render_cells
from tokenbook.course.site.editions import Edition, relative
from tokenbook.course.site.lessons import Lessons
from tokenbook.course.site.prose import Heading, Prose, highlighted, slug, term_anchor
from tokenbook.course.translation import editions
from tokenbook.files import read_text
from tokenbook.locale.catalogues import ENGLISH
from tokenbook.views.kit.html import Html, join, tag

# All that can become a page, with its address. solutions/ is not here, and neither is
# practice/, which holds the reference answers.
PUBLIC = {
    "notebook": (r"notebooks/([\w-]+)\.ipynb", "{}.html"),
    "exercises": (r"exercises/([\w-]+)\.ipynb", "exercises/{}.html"),
    "source": (r"src/(tokenbook/(?!practice/)[\w/]+)\.(?:py|toml|md)", "source/{}.html"),
    "docs": (r"docs/([\w-]+)\.md", "docs/{}.html"),
}
ENTRY = re.compile(
    r"^\*\*(?P<term>.+?)\*\*.* · \[.+?\]\((?P<lesson>\w+\.ipynb)(?=\))", re.MULTILINE
)


@dataclass(frozen=True)
class Page:
    kind: str
    address: str  # within its edition
    title: str
    headings: list[Heading]
    body: Html
    language: str = ENGLISH  # in any edition, a page that has no translation is English
    prose: str = ""  # the HTML of its Markdown alone, for searching
    running: str = ""  # the link to its notebook in JupyterLite


class Crawl:
    """The pages of one edition. Names are paths in the course, such as "docs/teaching.md"."""

    def __init__(self, lessons: Lessons, edition: Edition, *, teacher: bool, running: bool) -> None:
        self.lessons, self.course, self.edition = lessons, lessons.course, edition
        self.running = running  # whether the site has JupyterLite
        self.warnings: list[str] = []
        self._pages: dict[str, Page] = {}
        self.names = lessons.names.copy()
        self.private = () if teacher else FOR_TEACHERS
        self.names += [name for name in FOR_TEACHERS if self._locate(name)]

    def pages(self, also: Iterable[str] = ()) -> dict[str, Page]:
        """By name: those that links lead to, and those in `also`."""
        self.names = list(dict.fromkeys([*self.names, *also]))
        for name in self.names:  # `_link` adds to the list on the way
            if name not in self._pages:
                self._pages[name] = self._page(name)
        return self._pages

    def _locate(self, name: str) -> tuple[str, str, Path] | None:
        """The kind and address of the page for `name`, and the file that it is made from."""
        if name in self.private:
            return None
        for kind, (pattern, address) in PUBLIC.items():
            if match := re.fullmatch(pattern, name):
                paths = [self.course / name]
                if kind == "source":
                    paths = [PACKAGE.parent / name.removeprefix("src/")]
                if kind == "exercises":  # made afresh: the file itself may hold answers
                    solution = Path("solutions", Path(name).name)
                    paths = [self.course / solution, course_folder() / solution]
                stem = "index" if name == INDEX else match[1].replace("/", ".")
                return next(((kind, address.format(stem), p) for p in paths if p.is_file()), None)
        return None

    def _page(self, name: str) -> Page:
        located = self._locate(name)
        assert located
        kind, address, path = located
        prose = Prose(partial(self._link, name, address), partial(self._image, name))
        if path.suffix in (".py", ".toml"):
            title = name.removeprefix("src/")
            body = join([tag("h1", title), highlighted(read_text(path), path.suffix[1:])])
            return Page(kind, address, title, [], body)
        has_notebook = self.running and path.suffix == ".ipynb"
        running = self.edition.notebook(name, address) if has_notebook else ""
        language = self.edition.language_of(name)
        with locale.using(language):
            if path.suffix == ".md":
                body = prose.render(read_text(path))
            elif kind == "exercises":
                english = stubs.without_solutions(notebooks.in_english(notebooks.read(path)))
                body = render_cells(editions.edition(name, english, language), prose)
            else:
                english = self._with_places(self.lessons.with_outputs(name, language))
                body = render_cells(editions.edition(name, english, language), prose, running)
        title = prose.headings[0].text if prose.headings else path.stem
        return Page(kind, address, title, prose.headings, body, language, prose.rendered, running)

    def _with_places(self, notebook: notebooks.Notebook) -> notebooks.Notebook:
        """Each entry of the glossary links to the very place where its lesson defines it."""

        def to_place(entry: re.Match[str]) -> str:
            name = f"notebooks/{entry['lesson']}"
            cells = self.lessons.saved(name)["cells"] if self._locate(name) else []
            text = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
            bold = re.search(rf"\*\*({re.escape(entry['term'])}(e?s)?)\*\*", text, re.IGNORECASE)
            return f"{entry[0]}#{term_anchor(bold[1])}" if bold else entry[0]

        cells = [c | {"source": ENTRY.sub(to_place, c["source"])} for c in notebook["cells"]]
        return notebook | {"cells": cells}

    def _link(self, name: str, address: str, href: str) -> str | None:
        """Where a link on the page `name` leads on the site, or `None` if to nothing public."""
        url = urlsplit(href)
        if url.scheme or url.netloc:
            return href
        fragment = f"#{slug(unquote(url.fragment))}" if url.fragment else ""
        if not url.path:
            return fragment
        target = _beside(name, url.path)
        located = self._locate(target)
        if not located:
            if name.endswith(".ipynb"):  # the docs may well point at the rest of the repository
                self.warnings.append(f"{name} links to {href}, which is not on the site")
            return None
        if target not in self.names:
            self.names.append(target)
        return relative(located[1], address) + fragment

    def _image(self, name: str, source: str) -> str | None:
        """A picture of the course's, to embed. One on another host is not loaded."""
        if source.startswith("data:"):
            return source
        target = _beside(name, source)
        kind, path = mimetypes.guess_type(target)[0] or "", self.course / target
        if target.startswith(("docs/", "notebooks/")) and "image/" in kind and path.is_file():
            return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        return None


def _beside(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
