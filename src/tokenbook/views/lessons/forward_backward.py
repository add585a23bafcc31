"""Lesson 8's picture of forward–backward, drawn from the totals that its cell works out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tokenbook.locale import N_, _, number, separators
from tokenbook.views.kit.html import Html, sentence, tag
from tokenbook.views.kit.stepper import Frame, stepper

Edge = tuple[int, int, float]  # where a piece starts and ends in the word, and its probability

LEFT, GAP, RISE = 105, 100, 70  # pixels: to position 0, to the next, and up for each letter passed


def forward_backward(
    word: str, edges: Sequence[Edge], forward: Sequence[float], backward: Sequence[float]
) -> Html:
    """Step through the totals to each position, those from it, and then each edge's share."""
    frames = _Lattice(word, edges, forward, backward).frames()
    return stepper(frames, N_("Forward–backward")).needs("forward_backward.css")


@dataclass
class _Lattice:
    word: str
    edges: Sequence[Edge]
    forward: Sequence[float]
    backward: Sequence[float]

    def frames(self) -> Iterator[Frame]:
        last, forward, backward = len(self.word), self.forward, self.backward
        opening = _("Each line is an edge, with its probability. The forward total starts at 1.")
        yield opening, self.picture(0, last + 1)
        for at in range(1, last + 1):
            lit = [edge for edge in self.edges if edge[1] == at]
            terms = " + ".join(
                separators(f"{forward[start]:.3g} × {p:.3g}") for start, _end, p in lit
            )
            caption = _(
                "Forward: the ways to position {at} come to {terms} = {total:.3g}.",
                at=at,
                terms=terms,
                total=forward[at],
            )
            yield caption, self.picture(at, last + 1, lit, {("forward", at)})
        for at in reversed(range(last)):
            lit = [edge for edge in self.edges if edge[0] == at]
            terms = " + ".join(
                separators(f"{p:.3g} × {backward[end]:.3g}") for _start, end, p in lit
            )
            caption = _(
                "Backward: the ways on from position {at} come to {terms} = {total:.3g}.",
                at=at,
                terms=terms,
                total=backward[at],
            )
            yield caption, self.picture(last, at, lit, {("backward", at)})
        for start, end, p in self.edges:
            through = forward[start] * p * backward[end]
            product = f"{forward[start]:.3g} × {p:.3g} × {backward[end]:.3g} = {through:.3g}"
            sums = sentence(
                "The cuts that use {piece}: {product}. That is {share:.1%} of the whole word's "
                "{total:.3g}.",
                piece=tag("code", self.word[start:end]),
                product=separators(product),
                share=through / forward[last],
                total=forward[last],
            )
            yield (
                sums,
                self.picture(last, 0, [(start, end, p)], {("forward", start), ("backward", end)}),
            )

    def picture(
        self,
        forward_to: int,
        backward_from: int,
        lit_edges: Collection[Edge] = (),
        lit_totals: Collection[tuple[str, int]] = (),
    ) -> Html:
        line = 26 + RISE * max((end - start - 1 for start, end, _p in self.edges), default=0)
        parts = [self.arc(edge, line, lit=edge in lit_edges) for edge in self.edges]
        for at in range(len(self.word) + 1):
            parts.append(tag("circle", cx=_x(at), cy=line, r=12))
            parts.append(tag("text", at, x=_x(at), y=line + 5))
        rows = {
            N_("forward"): list(enumerate(self.forward))[: forward_to + 1],
            N_("backward"): list(enumerate(self.backward))[backward_from:],
        }
        for row, (name, totals) in enumerate(rows.items()):
            y = line + 40 + 28 * row
            parts.append(tag("text", _(name), x=0, y=y, class_="tb-row-name"))
            for at, total in totals:
                if (name, at) in lit_totals:
                    parts.append(tag("rect", x=_x(at) - 26, y=y - 17, width=52, height=24, rx=6))
                parts.append(tag("text", number(total, ".3g"), x=_x(at), y=y))
        width = _x(len(self.word)) + 30
        box, label = f"0 0 {width} {line + 80}", _("The lattice of {word}", word=self.word)
        return tag(
            "svg", *parts, viewBox=box, width=width, role="img", aria_label=label, class_="tb-arcs"
        )

    def arc(self, edge: Edge, line: int, *, lit: bool) -> Html:
        start, end, p = edge
        middle, height = (_x(start) + _x(end)) / 2, RISE * (end - start - 1)
        curve = f"M{_x(start)} {line} Q{middle} {line - 2 * height} {_x(end)} {line}"
        label = tag(
            "text", f"{self.word[start:end]} {number(p, '.3g')}", x=middle, y=line - height - 7
        )
        return tag("g", tag("path", d=curve, fill="none"), label, class_="tb-on" if lit else None)


def _x(position: int) -> int:
    return LEFT + GAP * position
