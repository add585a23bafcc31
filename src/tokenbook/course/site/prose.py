"""Markdown to HTML, with highlighted code and with formulas that need no script."""

import re
from collections.abc import Callable
from functools import cache
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from latex2mathml.converter import convert as to_mathml
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from tokenbook.views.kit.html import Html, tag

Resolve = Callable[[str], str | None]

# $$on a line of its own$$, or $in the text$. Prices, as in "$5 or $6", are no formula.
FORMULA = re.compile(r"\$\$([^$]+)\$\$|\$(?!\s)([^$`\n]+)(?<!\s)\$(?!\d)")
PREDICTION = re.compile(r"^> \*\*Predict\.\*\*.*(?:\n>.*)*\Z", re.MULTILINE)


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


def slug(text: str) -> str:
    """A heading's anchor, as on GitHub. JupyterLab's anchor for it gives the same slug.

    >>> slug("Step 1: count the pairs"), slug("Step-1:-count-the-pairs")
    ('step-1-count-the-pairs', 'step-1-count-the-pairs')
    """
    return re.sub(r"[^\w-]", "", text.lower().replace(" ", "-"))


def term_anchor(term: str) -> str:
    return f"term-{slug(term)}"


def plain_text(markup: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", markup))


@cache  # the editions have the same code
def highlighted(code: str, language: str) -> Html:
    try:
        lexer = get_lexer_by_name(language or "text")
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = Html(highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip("\n"))
    return tag("pre", tag("code", coloured), class_="code", tabindex=0)


class Prose:
    """Renders the Markdown of one page, and notes its headings.

    `link` and `image` turn an address in the course into one on the site, or refuse it.
    """

    def __init__(self, link: Resolve, image: Resolve) -> None:
        self.link, self.image = link, image
        self.headings: list[Heading] = []
        self.terms: set[str] = set()  # the anchors of what is in bold
        self.rendered = ""  # all the HTML so far
        self.parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.parser.inline.ruler.before("escape", "formula", _formula)
        self.parser.add_render_rule("fence", _fence)
        # A wide table scrolls by itself, so that the page does not.
        self.parser.add_render_rule("table_open", lambda *_: '<div class="wide"><table>')
        self.parser.add_render_rule("table_close", lambda *_: "</table></div>")

    def render(self, source: str, english: str = "") -> Html:
        """A translation takes the anchors of its `english`, so that a link fits every edition."""
        tokens = self.parser.parse(source)
        originals = self.parser.parse(english) if english else tokens
        if len(originals) != len(tokens):  # a translated line has become a list, say
            originals = tokens
        for at, token in enumerate(tokens):
            if token.type == "heading_open":
                self._note_heading(token, _words(tokens[at + 1]), slug(_words(originals[at + 1])))
            self._resolve(token.children or [])
            self._note_terms(token.children or [], originals[at].children or [])
        markup = self.parser.renderer.render(tokens, self.parser.options, {})
        self.rendered += markup
        return Html(markup)

    def question(self, english: str) -> str | None:
        """The text of the prediction that a cell ends with. Readers' answers are kept under it."""
        quote = PREDICTION.search(english)
        return plain_text(self.parser.render(quote[0])).strip() if quote else None

    def _note_terms(self, inline: list[Token], english: list[Token]) -> None:
        """A lesson defines a term where it first has it in bold."""
        bold = (token for token in inline if token.type == "strong_open")
        terms = (text.content for token, text in pairwise(english) if token.type == "strong_open")
        for token, anchor in zip(bold, map(term_anchor, terms), strict=False):
            if anchor not in self.terms:
                token.attrs["id"] = anchor
                self.terms.add(anchor)

    def _note_heading(self, opening: Token, text: str, anchor: str) -> None:
        while any(heading.anchor == anchor for heading in self.headings):
            anchor += "-1"
        opening.attrs["id"] = anchor
        self.headings.append(Heading(int(opening.tag[1]), text, anchor))

    def _resolve(self, inline: list[Token]) -> None:
        """A refused link keeps its text, and a refused picture leaves its alt text."""
        refused = False
        for token in inline:
            if token.type == "link_open":
                href = self.link(str(token.attrs["href"]))
                token.hidden = refused = not href
                token.attrs["href"] = href or ""
            elif token.type == "link_close":
                token.hidden = refused
            elif token.type == "image":
                source = self.image(str(token.attrs["src"]))
                token.type = "image" if source else "text"
                token.attrs["src"] = source or ""


def _words(inline: Token) -> str:
    return "".join(token.content for token in inline.children or [])


def _fence(_renderer: object, tokens: list[Token], at: int, *_: object) -> str:
    return highlighted(tokens[at].content, tokens[at].info.strip()).markup


def _formula(state: StateInline, silent: bool) -> bool:
    """The parser's rule for a formula. Browsers draw MathML by themselves."""
    match = FORMULA.match(state.src, state.pos, state.posMax)
    if match and not silent:
        latex = match[1] or match[2]
        try:
            markup = to_mathml(latex, display="block" if match[1] else "inline")
        except Exception:  # the converter's errors have no base class of their own
            markup = tag("code", latex).markup
        state.push("html_inline", "", 0).content = markup
    if match:
        state.pos = match.end()
    return bool(match)
