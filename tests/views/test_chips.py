import re

import pytest

import tokenbook as tb
from tokenbook import views
from tokenbook.pipeline.tokens import Token, Tokens


def text_of(view):
    return re.sub("<.*?>", "", view.markup)


@pytest.mark.parametrize(
    ("pieces", "shown"),
    [
        ([], "No tokens."),
        (["a"], "a"),
        ([" a", "\n", "\t"], "␣a ↵  ⇥"),
        ([b"\xd1", b"\x8f", "я".encode()], "‹D1› ‹8F› я"),
        (["क", "ि"], "क ◌ि"),
        (["👩\u200d🔬"], "👩‹U+200D›🔬"),
        (["\u202eabc", "\x1b[1m"], "‹U+202E›abc ‹U+001B›[1m"),
        (["<b>", "$x$"], "&lt;b&gt; $x$"),
    ],
)
def test_pieces_and_boundaries_show_without_any_styles(pieces, shown):
    assert text_of(views.chips(pieces)) == shown


def test_a_token_carries_its_id_bytes_and_span():
    view = views.chips(Tokens([Token(0, "я", (0, 1))], "я"), ids=True)
    assert 'title="id 0 · bytes D1 8F" data-span="0 1"' in view.markup
    assert text_of(view) == "я 0"


def test_only_right_to_left_text_runs_from_the_right():
    assert 'dir="rtl"' in views.chips(["«", "مرحبا", " world"]).markup
    assert 'dir="rtl"' in views.chips([b"\xd9", b"\x85"]).markup
    assert 'dir="rtl"' not in views.chips(["hello", " مرحبا"]).markup


def test_long_input_becomes_a_stated_excerpt():
    view = views.chips("a" * 100_000)
    assert view.markup.count("<kbd") == 1000
    assert "1,000 of 100,000" in view.markup
    assert text_of(views.chips(["a" * 100_000])) == "a" * 200 + "… 99,800 more"


def test_mistaken_arguments_are_explained():
    with pytest.raises(ValueError, match="differ in number: 2 and 1"):
        views.chips("ab", ids=[1])
    with pytest.raises(TypeError, match="not 7"):
        views.chips([7])


def test_side_by_side_counts_each_tokenizer():
    tokenizers = {method: tb.train("да", method=method) for method in ("char", "byte")}
    assert "char: 2, byte: 4" in repr(views.side_by_side("да", tokenizers))
    assert "No tokenizers" in views.side_by_side("да", {}).markup


def test_a_row_runs_in_the_direction_of_most_of_its_letters():
    assert "rtl" not in views.chips(["שלום", " means", " peace"]).markup
    assert 'dir="rtl"' in views.chips(["GPT", " הוא", " מודל"]).markup


def test_side_by_side_draws_unknown_tokens_dashed():
    assert views.side_by_side("abc", {"char": tb.train("ab", "char")}).markup.count("tb-bad") == 1
