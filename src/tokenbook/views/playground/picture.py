"""What the playground draws: counts, chips, ids and what decoding loses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tokenbook.locale import N_, _, ngettext
from tokenbook.metrics.compression import Measures
from tokenbook.metrics.round_trip import Loss, losses
from tokenbook.pipeline.chat.rendering import Message
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chat import chat_tokens, sent
from tokenbook.views.kit.chips import CHIP_LIMIT, chip, dropped_note, linked, token_count, tokenized
from tokenbook.views.kit.download import download
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import (
    Html,
    join,
    note,
    problem,
    sentence,
    stats,
    tag,
)
from tokenbook.views.kit.table import bar, table
from tokenbook.views.playground.parts import Part

# Translators: each is a kind of change that decoding makes to a text.
KINDS = {
    "unknown": N_("unknown"),
    "white space": N_("white space"),
    "case": N_("case"),
    "other": N_("other"),
}
LOSSES_SHOWN = 6
LISTED = 10_000  # characters; the ids of a longer text come as a file, and only when asked for
SHORT_TEXT = 120  # characters; a longer text is easier to compare in columns than in rows


def comparison(
    part: Part,
    tokenizers: Mapping[str, Tokenizer],
    whole: Mapping[str, Measures],
    *,
    ids: bool,
    add_special: bool,
) -> Html:
    """`whole` measures all of the text under each tokenizer. The chips are those of `part`."""
    most = max(measured.tokens for measured in whole.values())
    cards = []
    for name, tokenizer in tokenizers.items():
        cut, measured = tokenized(tokenizer, part.excerpt, add_special=add_special), whole[name]
        lost = None if measured.round_trips else _losses(_losses_in(part.excerpt, tokenizer))
        picture = tag("div", cut.chips(ids=ids, limit=len(cut.tokens)), lost)
        cards.append(tag("div", _heading(name, measured, most), picture, data_tokenizer=name))
    layout = "tb-in-rows" if len(part.excerpt.text) <= SHORT_TEXT else "tb-in-columns"
    grid = linked(tag("div", *cards, class_=f"tb-playground {layout}"))
    size = next(iter(whole.values()))
    # Translators: each follows a number.
    figures = stats(
        {
            ngettext("character", "characters", size.characters): size.characters,
            ngettext("byte", "bytes", size.bytes): size.bytes,
            ngettext("word", "words", size.words): size.words,
        }
    )
    return join([figures, _caveat(part), grid]).needs("playground.css")


def chat_comparison(
    messages: Sequence[Message],
    tokenizers: Mapping[str, Tokenizer],
    *,
    ids: bool,
    parse_special: bool,
) -> Html:
    """One chat, as each tokenizer's own template lays it out."""
    able = {name: each for name, each in tokenizers.items() if each.config.get("chat_template")}
    cards, lists = [], {}
    for name, tokenizer in able.items():
        try:
            tokens = sent(tokenizer, messages, parse_special=parse_special)
        except ValueError as error:  # a template may refuse a chat that the others take
            cards.append(tag("div", tag("p", tag("b", name)), tag("div", problem(error))))
            continue
        lists[name] = [token.id for token in tokens]
        count = tag("span", token_count(len(tokens)), class_="tb-count")
        picture = chat_tokens(tokens, ids=ids, limit=CHIP_LIMIT // len(able))
        lost = dropped_note(Excerpt.of(tokens.text).dropped(tokenizer))
        heading = tag("p", tag("b", name), " ", count)
        cards.append(tag("div", heading, tag("div", picture, lost), data_tokenizer=name))
    unable = ", ".join(name for name in tokenizers if name not in able)
    advice = note(
        _("No chat template: {names}. Of the built-in ones, only smollm2 has one.", names=unable)
    )
    grid = tag("div", *cards, class_="tb-playground tb-in-rows")
    view = join([grid, advice if unable else None, _listed(lists) if lists else None])
    return view.needs("playground.css")


def file_counts(counts: Mapping[str, Mapping[str, Measures]]) -> Html:
    """A row for each file and a column for each tokenizer."""
    names = list(next(iter(counts.values())))
    rows = [[file, *(row[name].tokens for name in names)] for file, row in counts.items()]
    total = [_("all files"), *(sum(row[name].tokens for row in counts.values()) for name in names)]
    return table([total, *rows], [_("tokens in"), *(join([name]) for name in names)], lit={0})


def id_lists(
    text: str, tokenizers: Mapping[str, Tokenizer], *, asked: bool, add_special: bool
) -> Html | None:
    """The ids of the whole text, whichever part is drawn."""
    if len(text) > LISTED and not asked:
        return None
    ids = {name: each.encode(text, add_special=add_special) for name, each in tokenizers.items()}
    if len(text) > LISTED:
        return tag("p", download(_("Download the ids of the whole text"), "ids.json", ids))
    return _listed(ids)


def _listed(ids: Mapping[str, list[int]]) -> Html:
    lists = (tag("p", tag("b", name), " ", tag("code", each)) for name, each in ids.items())
    title = tag("summary", _("The ids of the whole text, as lists to copy"))
    return tag("details", title, *lists, class_="tb-id-lists")


def _heading(name: str, measured: Measures, most: int) -> Html:
    unknown = (
        ", " + ngettext("{n:,} unknown", "{n:,} unknown", measured.unknown)
        if measured.unknown
        else ""
    )
    exact = measured.round_trips
    return tag(
        "p",
        tag("b", name),
        " ",
        tag("span", token_count(measured.tokens), unknown, class_="tb-count"),
        bar(measured.tokens, most),
        " ",
        tag("small", _("{size:.2f} bytes per token", size=measured.bytes_per_token)),
        " ",
        tag(
            "small",
            _("✓ round trip") if exact else _("✗ no round trip"),
            class_="tb-kept" if exact else "tb-lost",
        ),
    )


def _losses_in(excerpt: Excerpt, tokenizer: Tokenizer) -> list[Loss]:
    near = excerpt.in_context()
    found = (loss for loss in losses(tokenizer, near.text) if near.has(loss.span))
    return [loss._replace(span=near.within(loss.span)) for loss in found]


def _losses(losses: list[Loss]) -> Html:
    """Each different change once. It lights up with the first place where it happens."""
    if not losses:
        return note(_("Decoding changes nothing in this part, but does in another."))
    times = Counter((loss.original, loss.decoded) for loss in losses)
    first = {(loss.original, loss.decoded): loss for loss in reversed(losses)}
    # Lost spaces and capitals are many, and must not crowd out a lost word.
    ordered = sorted(times, key=lambda change: first[change].kind in ("white space", "case"))
    listed = (_change(first[change], times[change]) for change in ordered[:LOSSES_SHOWN])
    rest = sum(times[change] for change in ordered[LOSSES_SHOWN:])
    changes = join(listed, " ")
    line = (
        sentence("Decoding changes {changes} and {rest:,} more", changes=changes, rest=rest)
        if rest
        else sentence("Decoding changes {changes}", changes=changes)
    )
    return tag("p", line, class_="tb-note tb-losses")


def _change(loss: Loss, times: int) -> Html:
    start, end = loss.span
    before, after = (
        chip(text, state="plain") if text else tag("em", _("nothing"))
        for text in (loss.original, loss.decoded)
    )
    repeats = f" ×{times}" if times > 1 else None
    return tag(
        "span", before, " → ", after, repeats, title=_(KINDS[loss.kind]), data_span=f"{start} {end}"
    )


def _caveat(part: Part) -> Html | None:
    if part.parts == 1:
        return None
    return note(
        _(
            "The counts are for the whole text. The chips show part {part:,} of {parts:,}: "
            "characters {first:,} to {last:,}.",
            part=part.number,
            parts=part.parts,
            first=part.excerpt.start + 1,
            last=part.excerpt.stop,
        )
    )
