"""The course as a static website: pages to read, and the notebooks running in the browser."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tokenbook import locale
from tokenbook.course.publishing import publish
from tokenbook.course.site import forms, lite, runtime
from tokenbook.course.site.crawl import Crawl, Page
from tokenbook.course.site.editions import Edition, chosen
from tokenbook.course.site.layout import document
from tokenbook.course.site.lessons import Lessons
from tokenbook.course.site.prose import Prose
from tokenbook.course.site.search import search_page
from tokenbook.course.site.wheels import python_folder
from tokenbook.course.translation.cells import with_messages
from tokenbook.errors import Unavailable
from tokenbook.locale.catalogues import ENGLISH
from tokenbook.views.kit.html import Html, join, tag

RECORD = ".tokenbook-site.json"
FORM = "<!-- `form` -->"  # its place in a file of pages/


def build_site(
    course: Path,
    folder: Path,
    *,
    languages: Sequence[str] | None = None,
    teacher: bool = False,
    running: bool = True,
) -> tuple[int, list[str]]:
    """Write the website into `folder`. Returns the number of pages, and any warnings.

    It has an edition in each of `languages`, or else in all, and the first is at the top.
    """
    lessons, editions = Lessons(course), chosen(languages)
    warnings = lessons.warnings
    parts = _runtime(warnings) if running else None
    lessons.run_for(editions)
    crawls = [Crawl(lessons, each, teacher=teacher, running=bool(parts)) for each in editions]
    # For the switch, every edition has each page that any of them links to.
    names = [name for crawl in crawls for name in crawl.pages()]
    pages: dict[str, str] = {}
    for crawl in crawls:
        with locale.using(crawl.edition.language):
            pages |= _documents(crawl, names, editions)
        warnings += crawl.warnings
    files: dict[str, str | bytes] = {".nojekyll": ""}  # or GitHub Pages leaves out `__init__.py`
    if parts:
        translations = [each.language for each in editions if each.language != ENGLISH]
        python, packages = python_folder(parts, translations, warnings)
        files |= runtime.under("python", python)
        files |= runtime.under("run", lite.run_folder(parts, packages, editions, lessons.edited))
    publish(folder, files | pages, RECORD, prune=True)
    return len(pages), list(dict.fromkeys(warnings))


def _runtime(warnings: list[str]) -> runtime.Runtime | None:
    try:
        parts = runtime.obtain()
    except Unavailable as error:
        warnings.append(f"The site has only the pages to read, and runs no Python. {error}")
        return None
    warnings += parts.warnings
    return parts


def _documents(crawl: Crawl, names: list[str], editions: list[Edition]) -> dict[str, str]:
    """The pages of one edition, by their addresses in the whole site."""
    edition, running = crawl.edition, crawl.running
    found = [*crawl.pages(names).values(), *(_own_pages(edition) if running else ())]
    pages = list({page.address: page for page in found}.values())
    reading_order = [page for page in pages if page.kind in ("notebook", "form")]
    return {
        edition.folder + page.address: document(page, reading_order, edition, editions, running)
        for page in [*pages, search_page(pages)]
    }


def _own_pages(edition: Edition) -> list[Page]:
    merge_lab = _own_page("merge-lab", edition, forms.merge_lab)
    with locale.using(ENGLISH):  # these are not part of the short course
        playground = _own_page("playground", edition, forms.playground)
        return [playground, merge_lab, _own_page("credits", edition)]


def _own_page(name: str, edition: Edition, form: Callable[[], Html] | None = None) -> Page:
    address = f"{name}.html"

    def link(href: str) -> str:
        return edition.from_top(href, address) if href.startswith("run/") else href

    def rendered(english: str) -> Html:
        return tag("div", prose.render(with_messages(english, locale._), english), class_="prose")

    text = (Path(__file__).with_name("pages") / f"{name}.md").read_text(encoding="utf-8")
    prose = Prose(link, image=lambda _: None)
    above, _, below = text.partition(FORM)
    body = join([rendered(above), form() if form else None, rendered(below)])
    kind, title = "form" if form else "credits", prose.headings[0].text
    return Page(kind, address, title, prose.headings, body, locale.language(), prose.rendered)
