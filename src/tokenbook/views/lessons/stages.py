"""A text's way through a tokenizer's pipeline and back, one stage a row."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import regex

from tokenbook.locale import N_, _, ngettext
from tokenbook.models.bpe import BPE
from tokenbook.models.unigram import Unigram
from tokenbook.models.wordpiece import WordPiece
from tokenbook.pipeline.patterns import GRAPHEME
from tokenbook.pipeline.spans import trace
from tokenbook.pipeline.stages import Stage, Traced
from tokenbook.pipeline.tokens import Tokens
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import (
    MARK,
    chip,
    chip_row,
    chips,
    dropped_note,
    linked,
    spelled,
    token_count,
    unknown_states,
)
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, tag
from tokenbook.views.player.encoding_player import EXCERPT_BYTES
from tokenbook.vocabulary import Span

SPACE = join([spelled(" "), Html("<wbr>")])  # a line may break after the ␣ that stands for it
TITLES = {"special": N_("Special tokens"), "normalize": N_("Normalize"), "split": N_("Split")}
# For the catalogue: the steps of the built-in tokenizers. Any other keeps its English name.
STEPS = (
    N_("find special tokens"),
    N_("find special tokens in the normalized text"),
    N_("lowercase"),
    N_("strip accents"),
    N_("drop control characters"),
    N_("drop leading white space"),
    N_("turn all white space into spaces"),
    N_("put spaces around Chinese characters"),
    N_("end each word with a space"),
    N_("write spaces as ▁"),
    N_("SentencePiece's character map"),
    N_("split by pattern"),
    N_("split at white space"),
    N_("split off punctuation"),
    N_("split off digits"),
    N_("split before each ▁"),
)
RULES = {
    BPE: N_("BPE: lowest rank first"),
    WordPiece: N_("WordPiece: longest match"),
    Unigram: N_("Unigram: the likeliest cut"),
}


def stages(tokenizer: Tokenizer, text: str | Excerpt, *, parse_special: bool = False) -> Html:
    """What each stage of any tokenizer makes of `text`, and what decoding gives back."""
    whole = Excerpt.of(text)
    if not whole.shown:
        return note(_("There is no text to follow yet. Type something.")).named(
            _("stages: no text")
        )
    shown = whole.opening(EXCERPT_BYTES)
    tokens = shown.tokens(tokenizer, parse_special=parse_special)
    rows = [
        _row(
            _("Text"),
            _line(*_graphemes(shown.shown)),
            remark=ngettext("{n:,} character", "{n:,} characters", len(shown.shown)),
        ),
        *_preparing(_steps(tokenizer, shown, parse_special), shown.shown, parse_special),
        _cutting(tokenizer, tokens, shown.dropped(tokenizer)),
        _template(tokenizer, tokens),
        _decoding(tokenizer, tokens, shown, parse_special),
    ]
    view = join([linked(tag("div", *rows, class_="tb-stages")), shown.caveat(whole)])
    return view.needs("stages.css").named(
        _("stages of {name}: {tokens}", name=tokenizer.name, tokens=repr(tokens))
    )


def _steps(tokenizer: Tokenizer, shown: Excerpt, parse_special: bool) -> list[Stage]:
    """The whole text's stages, cut down to the characters that come from the excerpt."""
    near = shown.in_context()
    steps = tokenizer.stages(near.text, parse_special=parse_special)
    shares = (((near.share_of(word), token) for word, token in step.parts) for step in steps)
    return [
        step._replace(parts=[part for part in parts if part[0].text])
        for step, parts in zip(steps, shares, strict=True)
    ]


def _preparing(steps: list[Stage], text: str, parse_special: bool) -> Iterator[Html]:
    """The rows before the cut. A step that changes nothing is only named."""
    shown: dict[str, list[Html]] = defaultdict(list)
    idle: dict[str, list[str]] = defaultdict(list)
    before: list[Traced] = [(trace(text), None)]
    for kind, name, parts in steps:
        if _texts(parts) == _texts(before):
            idle[kind].append(_(name))
        else:
            picture = _rewritten(before, parts) if kind == "normalize" else _words(parts, text)
            shown[kind] += [_step(_(name)), picture]
        before = parts

    none_found = (
        _("None found.") if parse_special else _("Not looked for: all of it is plain text.")
    )
    for kind, title in TITLES.items():
        if kind == "special":
            rest = None if shown[kind] else note(none_found)
        elif idle[kind]:
            rest = note(_("No effect here: {steps}.", steps="; ".join(idle[kind])))
        else:
            rest = None if shown[kind] else note(_("This tokenizer has no such stage."))
        remark = ngettext("{n:,} word", "{n:,} words", len(before)) if kind == "split" else ""
        yield _row(_(title), *shown[kind], rest, remark=remark, idle=not shown[kind])


def _texts(parts: list[Traced]) -> list[tuple[str, bool]]:
    return [(word.text, token is None) for word, token in parts]


def _cutting(tokenizer: Tokenizer, tokens: Tokens, dropped: list[str]) -> Html:
    model = tokenizer.model
    rule = next((rule for kind, rule in RULES.items() if isinstance(model, kind)), N_("look-up"))
    row = chips(tokens, ids=True, states=unknown_states(tokenizer, tokens))
    picture = join([row, dropped_note(dropped)])
    return _row(_("Cut"), _step(_(rule)), picture, remark=token_count(len(tokens)))


def _template(tokenizer: Tokenizer, tokens: Tokens) -> Html:
    if not any(tokenizer.template):
        return _row(_("Template"), note(_("This tokenizer adds nothing.")), idle=True)
    before, after = (
        [chip(str(id), id, label=spelled(tokenizer.piece(id)), state="lit") for id in ids]
        for ids in tokenizer.template
    )
    row = [*before, *(chip(str(t.id), t.id, span=t.span, state="plain") for t in tokens), *after]
    picture = chip_row(row, tokens.text)
    return _row(
        _("Template"),
        _step(_("with add_special=True")),
        picture,
        remark=ngettext("{n:,} id", "{n:,} ids", len(row)),
    )


def _decoding(tokenizer: Tokenizer, tokens: Tokens, shown: Excerpt, parse_special: bool) -> Html:
    decoded = tokenizer.decode(token.id for token in tokens)
    text = shown.in_context().text  # the excerpt's own tokens may begin or end inside a word
    exact = tokenizer.decode(tokenizer.encode(text, parse_special=parse_special)) == text
    verdict = _("✓ Exactly the text that went in.") if exact else _("✗ Not the text that went in.")
    verdict_line = tag("p", verdict, class_="tb-exact" if exact else "tb-lossy")
    return _row(_("Decode"), _line(_written(decoded)), verdict_line, remark=_("the text's own ids"))


def _words(parts: list[Traced], text: str) -> Html:
    row = (chip(word.text, span=word.span, state="lit" if t else "plain") for word, t in parts)
    return chip_row(row, text) if parts else note(_("Nothing is left."))


def _rewritten(before: list[Traced], after: list[Traced]) -> Html:
    """The new text, with what was changed marked and what was removed struck out."""
    old, new = _by_origin(before), _by_origin(after)
    stretches = []
    for span in sorted({*old, *new}):
        if old[span].startswith(new[span]):
            stretches += [("span", new[span]), ("del", old[span][len(new[span]) :])]
        else:
            stretches.append(("ins", new[span]))
    runs = groupby((each for each in stretches if each[1]), key=lambda each: each[0])
    joined = ((name, "".join(part for _name, part in run)) for name, run in runs)
    return _line(*(tag(name, _written(run, marks_apart=name == "ins")) for name, run in joined))


def _by_origin(parts: list[Traced]) -> dict[Span, str]:
    """What each part of the original text has become."""
    become: dict[Span, str] = defaultdict(str)
    for word, _token in parts:
        for char, origin in zip(word.text, word.origins, strict=True):
            become[origin] += char
    return become


def _written(text: str, marks_apart: bool = False) -> Html:
    """Unless its mark is drawn apart, `o` + `¨` looks just like the `ö` that it came from."""
    if marks_apart:
        text = MARK.sub(r"◌\g<0>", text)
    first, *rest = map(spelled, text.split(" "))
    return join([first, *(part for word in rest for part in (SPACE, word))])


def _graphemes(text: str) -> Iterator[Html]:
    """The text in parts that light up when their token is pointed at."""
    for each in regex.finditer(GRAPHEME, text):
        yield tag("span", _written(each[0]), data_span=f"{each.start()} {each.end()}")


def _line(*children: Html) -> Html:
    return tag("p", *children, class_="tb-line", dir="auto")


def _step(name: str) -> Html:
    return tag("p", tag("small", name), class_="tb-step")


def _row(title: str, *children: Html | None, remark: str = "", idle: bool = False) -> Html:
    heading = tag("p", tag("b", title), " ", tag("span", remark))
    return tag("div", heading, tag("div", *children), class_="tb-idle" if idle else None)
