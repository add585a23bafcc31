"""Lesson 10's chart of 204 languages. It reads the counts that ship, so it needs no download."""

from base64 import b64encode
from collections.abc import Iterator
from statistics import median

from tokenbook.corpora.flores_counts import TOO_MANY_UNKNOWN, Language, languages, listed_as
from tokenbook.locale import _, ngettext, separators
from tokenbook.views.kit.html import Html, join, note, stats, tag
from tokenbook.views.kit.plots import COLOURS, GRID, INK, MUTED
from tokenbook.views.kit.table import bar, table

TOP = 20  # every tokenizer gets the same axis, so that they can be compared by eye
HEIGHT, BASE, UNIT = 340, 312, 13.5  # pixels: in all, down to the axis, for each 1×
LEFT = 9  # percent of the width, for the axis's numbers


def premium_chart(tokenizer: str, language: str = "Russian") -> Html:
    """Every language's premium under one tokenizer, and one language's under every tokenizer."""
    everything, language = languages(), listed_as(language)
    if language not in everything:
        raise ValueError(_("FLORES-200 has no language called {name}", name=repr(language)))
    chosen = everything[language]
    if tokenizer not in chosen.tokens:
        raise ValueError(
            _(
                "there are counts for {names}; not for {name}",
                names=", ".join(chosen.tokens),
                name=repr(tokenizer),
            )
        )
    ranked = sorted(everything.values(), key=lambda each: each.premium(tokenizer))
    kept = [each for each in ranked if not each.is_lost(tokenizer)]
    figures: dict[str, object] = {
        # Translators: this and the next three follow a figure.
        _("for {language}", language=language + " †" * chosen.is_lost(tokenizer)): _times(
            chosen.premium(tokenizer)
        ),
        _("median"): _times(median(each.premium(tokenizer) for each in kept)),
        _("at most ({language})", language=kept[-1].name): _times(kept[-1].premium(tokenizer)),
        _("lost to unknown tokens"): len(ranked) - len(kept),
    }
    parts = [
        stats(figures),
        _plot(ranked, tokenizer, chosen, dearest=kept[-1]),
        note(
            _(
                "† Lost (orange, under a cross): {share:.0%} or more of the tokens are unknown, "
                "so the count flatters the tokenizer. "
                "The median and the highest premium leave these languages out.",
                share=TOO_MANY_UNKNOWN,
            )
        ),
        _folded(
            _("{language} under every tokenizer", language=language),
            _by_tokenizer(chosen, tokenizer),
        ),
        _folded(
            ngettext("All {n} language as a table", "All {n} languages as a table", len(ranked)),
            _by_language(ranked, tokenizer, chosen),
        ),
    ]
    view = join(parts).needs("keep_keys.js")
    return view.named(
        ngettext(
            "premiums of {n} language under {name}",
            "premiums of {n} languages under {name}",
            len(ranked),
            name=tokenizer,
        )
    )


def _plot(ranked: list[Language], tokenizer: str, chosen: Language, dearest: Language) -> Html:
    """The picture has no scale of its own. Its bars stretch, and its words keep their size."""
    shapes = [*_axes(len(ranked))]
    for place, each in enumerate(ranked):
        x, y, is_lost = _x(place, len(ranked)), _y(each.premium(tokenizer)), each.is_lost(tokenizer)
        colour = COLOURS[is_lost]
        shapes.append(tag("rect", x=x, y=y, width="0.3%", height=round(BASE - y, 1), fill=colour))
        if is_lost:
            shapes.append(tag("text", "×", x=x, y=y, text_anchor="middle", fill=colour))
    # The two names stand at different heights, above the bars, so that they never collide.
    shapes += _name(ranked, tokenizer, dearest, level=TOP - 0.8)
    if chosen is not dearest:
        shapes += _name(ranked, tokenizer, chosen, level=TOP - 2.8)
    alt = _in_words(ranked, tokenizer, chosen, dearest)
    style = f"font:13px Helvetica,Arial,sans-serif;fill:{INK};background:#fff"
    svg = tag("svg", *shapes, xmlns="http://www.w3.org/2000/svg", style=style)
    source = "data:image/svg+xml;base64," + b64encode(svg.markup.encode()).decode()
    size = f"width:700px;height:{HEIGHT}px"
    return tag("img", src=source, alt=alt, style=size, class_="tb-plot").needs("plots.css")


def _in_words(ranked: list[Language], tokenizer: str, chosen: Language, dearest: Language) -> str:
    lost = sum(each.is_lost(tokenizer) for each in ranked)
    sentences = [
        ngettext(
            "A bar for each of {n} language under {name}.",
            "A bar for each of {n} languages under {name}.",
            len(ranked),
            name=tokenizer,
        ),
        _(
            "{chosen} needs {premium:.1f} times the tokens of English, and {dearest} {most:.1f} "
            "times.",
            chosen=chosen.name,
            premium=chosen.premium(tokenizer),
            dearest=dearest.name,
            most=dearest.premium(tokenizer),
        ),
        ngettext(
            "{n} is marked as lost to unknown tokens.",
            "{n} are marked as lost to unknown tokens.",
            lost,
        ),
    ]
    return " ".join(sentences)


def _times(premium: float) -> str:
    return separators(f"{premium:.2f}×")


def _axes(count: int) -> Iterator[Html]:
    yield tag("text", _("premium (English = 1)"), x=0, y=20)
    yield tag(
        "text",
        ngettext("{n} language, cheapest first", "{n} languages, cheapest first", count),
        x="54%",
        y=BASE + 20,
        text_anchor="middle",
    )
    for premium in (1, 5, 10, 15, TOP):
        y = _y(premium)
        yield tag("line", x1=f"{LEFT}%", x2="100%", y1=y, y2=y, stroke=GRID)
        yield tag("text", premium, x=f"{LEFT - 2}%", y=y + 4, text_anchor="end", fill=MUTED)


def _name(ranked: list[Language], tokenizer: str, one: Language, level: float) -> Iterator[Html]:
    place, premium = ranked.index(one), one.premium(tokenizer)
    x, y = _x(place, len(ranked)), _y(premium)
    yield tag("line", x1=x, x2=x, y1=y, y2=_y(level) + 4, stroke=INK, stroke_dasharray="1 3")
    yield tag("circle", cx=x, cy=y, r=3)
    label = f"{one.name}{' †' * one.is_lost(tokenizer)}, {_times(premium)}"
    side = ("start", "middle", "end")[3 * place // len(ranked)]
    halo = {"stroke": "#fff", "stroke_width": 4, "paint_order": "stroke"}
    yield tag("text", label, x=x, y=_y(level), text_anchor=side, **halo)


def _x(place: int, count: int) -> str:
    return f"{LEFT + (99 - LEFT) * place / count:.2f}%"


def _y(premium: float) -> float:
    return round(BASE - UNIT * premium, 1)


def _by_tokenizer(language: Language, lit: str) -> Html:
    names = sorted(language.tokens, key=language.premium)
    most = language.premium(names[-1])
    rows = [(*_row(name, language, name), bar(language.premium(name), most)) for name in names]
    return table(
        rows, [_("tokenizer"), _("tokens"), _("unknown"), _("premium"), ""], lit={names.index(lit)}
    )


def _by_language(ranked: list[Language], tokenizer: str, lit: Language) -> Html:
    rows = [_row(each.name, each, tokenizer) for each in ranked]
    return table(
        rows, [_("language"), _("tokens"), _("unknown"), _("premium")], lit={ranked.index(lit)}
    )


def _row(label: str, language: Language, tokenizer: str) -> tuple[str, int, str, str]:
    return (
        label + " †" * language.is_lost(tokenizer),
        language.tokens[tokenizer],
        f"{language.unknown_rate(tokenizer):.1%}",
        f"{language.premium(tokenizer):.2f}×",
    )


def _folded(summary: str, content: Html) -> Html:
    return tag("details", tag("summary", summary), content)
