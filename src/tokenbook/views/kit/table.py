"""Tables and bars."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real

from tokenbook.locale import _, label, ngettext, separators
from tokenbook.views.kit.html import Html, join, note, tag

ROW_LIMIT = 500
FIGURE = re.compile(r"\d+(,\d{3})*(\.\d+)?[%×]")  # "12.5%" and "3×" are numbers too


def table(
    rows: Iterable[Sequence[object] | Mapping[str, object]],
    header: Sequence[object] | None = None,
    *,
    caption: object = None,
    lit: Collection[int] = (),
    limit: int = ROW_LIMIT,
) -> Html:
    """A table of text, numbers or `Html`. Rows that are dicts bring their own header.

    Numbers get thousands separators, floats two decimals. Rows numbered in `lit` stand out.
    """
    listed = list(rows)
    if header is None and listed and isinstance(listed[0], Mapping):
        header = list(listed[0])
    cells = [list(row.values() if isinstance(row, Mapping) else row) for row in listed[:limit]]
    numeric = {column for row in cells for column, cell in enumerate(row) if _is_number(cell)}

    def line(kind: str, row: Sequence[object], class_: str | None = None) -> Html:
        sides = ("tb-number" if column in numeric else None for column in range(len(row)))
        filled = (tag(kind, _show(cell), class_=s) for cell, s in zip(row, sides, strict=True))
        return tag("tr", *filled, class_=class_)

    body = (line("td", row, "tb-lit" if n in lit else None) for n, row in enumerate(cells))
    grid = tag(
        "table",
        None if caption is None else tag("caption", _heading(caption)),
        tag("thead", line("th", [_heading(each) for each in header])) if header else None,
        tag("tbody", *body),
        class_="tb-table",
    )
    excerpt = first_rows(limit, len(listed))
    view = join([tag("div", grid, class_="tb-scroll"), excerpt])
    summary = ngettext("table of {n:,} row", "table of {n:,} rows", len(listed))
    return view.needs("table.css").named(summary)


def first_rows(limit: int, total: int) -> Html | None:
    """Say that a view stops at `limit`, if there are more rows than that."""
    if total <= limit:
        return None
    return note(
        ngettext(
            "Showing the first {limit:,} of {n:,} row.",
            "Showing the first {limit:,} of {n:,} rows.",
            total,
            limit=limit,
        )
    )


def bar(value: float, maximum: float) -> Html:
    """A bar for a table cell. It is only a picture: put the number beside it."""
    share = min(max(value / maximum, 0), 1) if maximum > 0 else 0
    filled = tag("span", style=f"width:{share:.1%}")
    return tag("span", filled, class_="tb-bar", aria_hidden="true").needs("table.css")


def bars(
    values: Mapping[str, float] | Iterable[tuple[object, float]],
    header: Sequence[object] | None = None,
    *,
    caption: object = None,
    lit: Collection[int] = (),
) -> Html:
    """A bar for each label and value. `header` names those two columns."""
    pairs = list(values.items() if isinstance(values, Mapping) else values)
    maximum = max((value for _name, value in pairs), default=0)
    rows = [(name, value, bar(value, maximum)) for name, value in pairs]
    return table(rows, header and [*header, ""], caption=caption, lit=lit)


def _heading(cell: object) -> object:
    return label(cell) if isinstance(cell, str) else cell


def _is_number(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(FIGURE.fullmatch(cell))
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _show(cell: object) -> object:
    if isinstance(cell, bool):
        return _("yes") if cell else _("no")
    if isinstance(cell, Integral):
        return separators(f"{cell:,}")
    if isinstance(cell, Real):
        return separators(f"{cell:,.2f}")
    return separators(str(cell)) if _is_number(cell) else cell
