"""Views in other languages. The assertions outlast a reworded translation."""

import re
import subprocess
import sys
from base64 import b64decode
from html import unescape
from unittest.mock import Mock

import pytest

from tokenbook import views
from tokenbook.locale import label, using
from tokenbook.views.kit.html import Verbatim
from tokenbook.views.kit.number_box import read_decimal
from tokenbook.views.lessons.quiz import questions


def cells(view, kind):
    return re.findall(f"<{kind}\\b[^>]*>(.*?)</{kind}>", view.markup)


def test_russian_has_three_plural_forms():
    with using("ru"):
        one, few, many, twenty_one = (
            views.chips("a" * n).summary.split()[1] for n in (1, 2, 5, 21)
        )
    assert len({one, few, many}) == 3 and twenty_one == one


def test_a_table_translates_its_header_and_its_numbers_but_not_its_data():
    with using("de"):
        view = views.table([["word", "3.50", 1000, 1000.5, "12.5%", "1.3×"]], ["word"])
        assert cells(view, "th") == [label("word")] != ["word"]
    assert cells(view, "td") == ["word", "3.50", "1.000", "1.000,50", "12,5\xa0%", "1,3×"]


def test_a_plot_translates_its_axes_legend_and_ticks():
    with using("de"):
        plot = views.plots.curves({"German": {0: 0, 4000: 1}}, "words read", "", alt="")
        expected = {label("German"), label("words read"), "4.000", "0,2"}
    picture = b64decode(re.search('base64,([^"]*)', plot.markup)[1]).decode()
    texts = set(re.findall(">([^<]*)</text>", picture))
    assert expected <= texts and not {"German", "words read"} & texts


def test_controls_show_translations_and_hand_over_the_values_as_given():
    with using("ru"):
        menu = views.choice("Trained on", ["German", Verbatim("word")])
        boxes = views.checkboxes("Trained on", ["German"], ["German"])
        box = views.text_box("word")
        assert [name for name, _ in menu.options] == [label("German"), "word"]
    assert menu.description != "Trained on" and boxes.boxes[0].description != "German"
    assert (menu.value, boxes.value, box.value) == ("German", ("German",), "word")


def test_settings_outlast_a_change_of_language(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tokenbook.views.kit.live.display", lambda *_, **__: Mock())

    def run_cell():
        view = views.live(
            lambda **values: views.table([[repr(values)]]),
            text=views.text_box("example"),
            size=views.slider("Merges", [1000, 2000, 4000], between=True),
            corpus=views.choice("Trained on", ["English", "German"]),
            price=views.number_box("Price", 0.5, 10),
        )
        view._ipython_display_()
        return view.inputs

    with using("de"):
        inputs = run_cell()
        inputs["text"].value, inputs["corpus"].value = "Deutsch", "German"
        inputs["size"].box.value, inputs["price"].box.value = "2.500", "1,25"
    for language in ("en", "ru"):
        with using(language):
            assert [each.value for each in run_cell().values()] == ["Deutsch", 2500, "German", 1.25]


def test_in_german_it_is_the_point_that_can_be_read_in_two_ways():
    with using("de"):
        assert read_decimal("1,250") == 1.25
        with pytest.raises(ValueError, match=r"1\.250"):
            read_decimal("1.250")


def test_a_quiz_is_translated_and_keyed_by_its_english():
    def keys(view):
        return [unescape(key) for key in re.findall('data-key="([^"]*)"', view.markup)]

    english = views.quiz(3)
    with using("ru"):
        russian = views.quiz(3)
    shown = [*cells(english, "summary"), *re.findall(r"<b>(\d\. .*?)</b>", english.markup)]
    assert sorted(keys(russian)) == sorted(unescape(re.sub("<.*?>", "", each)) for each in shown)
    assert questions(3)[0].ask[:15] not in re.sub("<.*?>", "", russian.markup)


def test_english_views_do_not_import_babel():
    code = (
        "import sys, tokenbook.views as v;"
        "v.stepper([(v.anatomy('a'), v.quiz(1)), ('b', v.table([[1.5]], ['x']))]).page();"
        "sys.exit('babel' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
