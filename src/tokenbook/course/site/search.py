"""The search page. It holds the text of the course, a section at a time, for search.js."""

import json
import re

from tokenbook.course.site.crawl import Page
from tokenbook.course.site.prose import plain_text
from tokenbook.locale import _, language
from tokenbook.views.kit.html import Html, join, tag

ADDRESS = "search.html"
# A section begins at a heading, and in the glossary at each term.
START = re.compile(r'<h[1-3] id="([^"]*)">(.*?)</h\d>|<p><strong id="([^"]*)">(.*?)</strong> [·(]')


def search_page(pages: list[Page]) -> Page:
    sections = [section for page in pages for section in _sections(page)]
    index = json.dumps(sections, ensure_ascii=False).replace("<", "\\u003c")
    box = tag("input", type="search", name="q", aria_label=_("Search the course"), autofocus=True)
    parts = [
        tag("h1", _("Search")),
        tag("form", box, role="search", class_="search"),
        tag("p", role="status"),
        tag("ol", class_="found"),
        tag("script", Html(index), type="application/json", id="sections"),
    ]
    return Page("docs", ADDRESS, _("Search"), [], join(parts).needs("search.js"), language())


def _sections(page: Page) -> list[list[str]]:
    """The address, the page's title, the heading and the text of each."""
    starts = list(START.finditer(page.prose))
    ends = [start.start() for start in starts[1:]] + [len(page.prose)]
    return [
        [
            f"{page.address}#{start[1] or start[3]}",
            page.title,
            _text(start[2] or start[4] or ""),
            _text(page.prose[start.end() - bool(start[3]) : end]).removeprefix("· "),
        ]
        for start, end in zip(starts, ends, strict=False)
    ]


def _text(markup: str) -> str:
    return " ".join(plain_text(markup).split())
