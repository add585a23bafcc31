"""Lesson 14's batch: a rectangle of tokens, with the masks that go with it."""

from collections.abc import Sequence

from tokenbook.locale import _, ngettext
from tokenbook.pipeline.batch import Batch
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, token_count
from tokenbook.views.kit.html import Html, join, note, tag
from tokenbook.views.kit.table import first_rows

ROW_LIMIT, COLUMN_LIMIT = 20, 64


def batch_grid(tokenizer: Tokenizer, batch: Batch) -> Html:
    """Each row's tokens over its attention mask, and over its type ids if any of them is not 0."""
    mask = [real for row in batch.attention_mask for real in row]
    if not mask:
        return note(_("No tokens.")).named(_("empty batch"))
    under = {_("mask"): batch.attention_mask}
    if any(map(any, batch.type_ids)):
        under[_("type")] = batch.type_ids
    groups = []
    for n, ids in enumerate(batch.ids[:ROW_LIMIT]):
        tokens = [
            chip(tokenizer.piece(i), i, label=i, colour=text or 0, state=_state(text, real))
            for i, text, real in zip(
                ids[:COLUMN_LIMIT], batch.sequence_ids[n], batch.attention_mask[n], strict=False
            )
        ]
        lines = (_line(name, rows[n][:COLUMN_LIMIT]) for name, rows in under.items())
        groups.append(tag("tbody", _line(_("ids"), tokens), *lines))
    width = max(map(len, batch.ids))
    # Translators: {tokens} is the length of each row, such as "12 tokens".
    size = ngettext(
        "{n:,} row of {tokens}", "{n:,} rows of {tokens}", len(batch), tokens=token_count(width)
    )
    padding = mask.count(0)
    share = ngettext(
        "Padding fills {padding:,} of the {n:,} place.",
        "Padding fills {padding:,} of the {n:,} places.",
        len(mask),
        padding=padding,
    )
    columns = ngettext(
        "Showing the first {limit:,} of {n:,} column.",
        "Showing the first {limit:,} of {n:,} columns.",
        width,
        limit=COLUMN_LIMIT,
    )
    view = join(
        [
            tag("div", tag("table", *groups, class_="tb-batch"), class_="tb-scroll"),
            note(f"{size}. {share}"),
            first_rows(ROW_LIMIT, len(batch)),
            note(columns) if width > COLUMN_LIMIT else None,
        ]
    )
    return view.needs("batch_grid.css").named(
        _("batch: {size}, {padding:,} padding", size=size, padding=padding)
    )


def _state(text: int | None, real: int) -> str | None:
    """What the template added is grey, and padding is dashed."""
    return "bad" if not real else "plain" if text is None else None


def _line(name: str, cells: Sequence[object]) -> Html:
    return tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells))
