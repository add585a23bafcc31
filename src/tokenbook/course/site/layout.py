"""What surrounds every page: the contents, the headings, and the way to the next lesson."""

from functools import cache

from pygments.formatters import HtmlFormatter

from tokenbook import locale
from tokenbook.course.site.crawl import Page
from tokenbook.course.site.editions import Edition, relative
from tokenbook.course.site.search import ADDRESS as SEARCH
from tokenbook.locale import N_, _, catalogues, pgettext
from tokenbook.locale.catalogues import language_tag
from tokenbook.views.kit.html import Html, join, tag

# Every page is whole in itself, and the browser is told to load nothing more but our Python.
POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "worker-src 'self'"
)
ASSETS = ("site.css", "answers.css", "words.js", "site.js", "answers.js", "predictions.js")
NOTICES = {
    "notebook": N_(
        "This is the course as a website: the players and quizzes work as they are. "
        "To run code, or to type into a view marked as a worked example, use the notebooks."
    ),
    "exercises": N_(
        "You can read the tasks here. To have your answers checked, open this notebook "
        "in JupyterLab."
    ),
}
INVITATIONS = {"notebook": N_("Run this lesson"), "exercises": N_("Do these exercises")}


def document(
    page: Page, reading_order: list[Page], edition: Edition, editions: list[Edition], running: bool
) -> str:
    """The navigation is in the current language, the edition's, even around an English page."""
    home = tag("a", "tokenbook", href=relative("index.html", page.address), class_="home")
    box = tag("input", type="search", name="q", placeholder=_("Search"), aria_label=_("Search"))
    search = tag("form", box, action=relative(SEARCH, page.address), class_="search")
    credit = tag("a", _("Credits and licences"), href=relative("credits.html", page.address))
    contents = join([search, _contents(page, reading_order), credit if running else None])
    folded = tag("details", tag("summary", _("Contents")), contents)
    switch = _switch(page, edition, editions) if len(editions) > 1 else None
    ours = _language()
    above = tag("div", switch, _notice(page), _untranslated(page), lang=ours)
    body = [
        tag("a", _("Skip to the text"), href="#_text", class_="skip", lang=ours),
        # The same list twice: beside the text on a wide screen, and folded on a narrow one.
        tag("aside", home, switch, contents, class_="sidebar", lang=ours),
        tag("header", home, folded, class_="topbar", lang=ours),
        tag("main", above, _body(page), _neighbours(page, reading_order), id="_text"),
    ]
    parts = [_head(page), tag("body", *body, class_="tb-page site")]
    place = {"data_top": edition.from_top("./", page.address), "data_folder": edition.folder}
    whole = tag("html", *parts, lang=language_tag(page.language), **place)
    return f"<!doctype html>\n{whole.markup}\n"


def _head(page: Page) -> Html:
    with locale.using(page.language):  # the views on the page speak as these scripts do
        assets = Html(Html().needs(*ASSETS, *page.body.assets).head())
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("title", page.title, None if "tokenbook" in page.title else " · tokenbook"),
        tag("link", rel="icon", href="data:,"),
        assets,
        _code_styles(),
    )


def _switch(page: Page, edition: Edition, editions: list[Edition]) -> Html:
    links = (
        tag(
            "a",
            catalogues.own_name(other.language),
            href=edition.from_top(other.folder + page.address, page.address),
            lang=language_tag(other.language),
            aria_current=other == edition and "true",
        )
        for other in editions
    )
    # Translators: the label of the switch between English, Deutsch and so on.
    return tag("nav", join(links, " "), class_="languages", aria_label=_("Language"))


def _untranslated(page: Page) -> Html | None:
    if page.language == locale.language():
        return None
    return tag("p", _("This page is in English for now."), class_="notice")


def _notice(page: Page) -> Html | None:
    if not page.running:
        return tag("p", _(NOTICES[page.kind]), class_="notice") if page.kind in NOTICES else None
    label = (
        _(INVITATIONS[page.kind]) if any(map(str.isdigit, page.address)) else _("Open the notebook")
    )
    why = _("It runs in this browser, with nothing to install. Your work is kept there only.")
    return tag("p", tag("a", label, href=page.running, class_="run"), " ", why, class_="notice")


def _body(page: Page) -> Html:
    return tag("div", page.body, class_="prose") if page.kind in ("docs", "source") else page.body


def _contents(page: Page, reading_order: list[Page]) -> Html:
    sections = [heading for heading in page.headings if heading.level == 2]
    links = [tag("li", tag("a", text, href=f"#{anchor}")) for _level, text, anchor in sections]
    inside = tag("ul", *links, lang=language_tag(page.language)) if links else None
    lesson = _lesson_of(page, reading_order)
    entries = []
    for other in reading_order:
        here = other is page
        entry = tag("a", _name(other), href=_to(other, page), aria_current=here and "page")
        entries.append(tag("li", entry, inside if here else None))
        if other is lesson:
            entries.append(_current(_("Exercises"), inside))
    if page not in reading_order and not lesson:
        entries.append(_current(page.title, inside))
    return tag("nav", tag("ul", *entries), aria_label=_("Contents"))


def _current(title: str, inside: Html | None) -> Html:
    return tag("li", tag("a", title, href="#_text", aria_current="page"), inside)


def _neighbours(page: Page, reading_order: list[Page]) -> Html | None:
    lesson = _lesson_of(page, reading_order)
    if page not in reading_order and not lesson:
        return None
    at = reading_order.index(lesson or page)
    before = [lesson] if lesson else reading_order[:at][-1:]
    # Translators: above the title of the lesson before this one.
    links = [("prev", pgettext("page", "Previous"), other) for other in before]
    # Translators: above the title of the lesson after this one.
    links += [("next", pgettext("page", "Next"), other) for other in reading_order[at + 1 : at + 2]]
    cards = (
        tag("a", tag("small", word), " ", _name(other), href=_to(other, page), rel=rel)
        for rel, word, other in links
    )
    return tag(
        "nav", *cards, class_="neighbours", aria_label=_("Previous and next"), lang=_language()
    )


def _lesson_of(page: Page, reading_order: list[Page]) -> Page | None:
    """The lesson that a page of exercises belongs to."""
    return next((p for p in reading_order if page.address == f"exercises/{p.address}"), None)


def _name(page: Page) -> Html | str:
    if page.address == "index.html":
        return _("Start here")
    if page.language == locale.language():
        return page.title
    # Translators: a small mark in the contents, beside a lesson that has no translation.
    mark = tag("span", _("in English"), class_="mark")
    return join([tag("span", page.title, lang=page.language), " ", mark])


def _language() -> str:
    return language_tag(locale.language())


def _to(target: Page, page: Page) -> str:
    return relative(target.address, page.address)


@cache
def _code_styles() -> Html:
    light, dark = (
        "".join(HtmlFormatter(style=style).get_token_style_defs(".code"))
        for style in ("default", "github-dark")
    )
    code = f"@media not (prefers-color-scheme:dark){{{light}}}"
    code += f"@media (prefers-color-scheme:dark){{{dark}}}"
    return tag("style", Html(code))
