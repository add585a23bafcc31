"""Worksheets as Chromium prints them."""

import re

import pytest

from tokenbook import locale
from tokenbook.course import exams, worksheets
from tokenbook.locale import catalogues

SHEETS = 8
SPILLS = """[...document.querySelectorAll("td, th, .ws-blank, .ws-lines, .ws-page")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 4)
    .map(box => box.textContent)"""


@pytest.mark.parametrize("kind", worksheets.KINDS)
def test_each_sheet_and_each_key_is_one_page_in_black_on_white(chromium, kind):
    with chromium.new_page(color_scheme="dark") as page:
        for document in worksheets.make(kind, range(SHEETS), b"secret").values():
            page.set_content(document)
            assert page.evaluate(SPILLS) == []
            paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
            assert paper == "rgb(255, 255, 255)"
            for size in ("A4", "Letter"):
                assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=size))) == SHEETS


@pytest.mark.parametrize("language", catalogues.languages()[1:])
def test_a_translation_fits_the_same_page(chromium, language):
    with locale.using(language), chromium.new_page() as page:
        for kind in worksheets.TRANSLATED:
            for document in worksheets.make(kind, range(2), b"secret").values():
                page.set_content(document)
                assert page.evaluate(SPILLS) == []
                assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 2


def test_an_exam_of_ten_questions_is_two_pages_and_a_long_title_stays_on_them(chromium):
    kinds = [*exams.KINDS] * 2
    sheets, keys, *_ = exams.make("Zwischenprüfung" * 4, kinds, range(3), b"secret").values()
    with chromium.new_page() as page:
        for document in (keys, sheets):
            page.set_content(document)
            assert page.evaluate(SPILLS) == []
        for size in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=size))) == 3 * 2
