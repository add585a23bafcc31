"""Viterbi's walk through the lattice of each word, one position at a time."""

from collections.abc import Iterator, Mapping
from functools import cache

from tokenbook.locale import N_, _, ngettext, pgettext, separators
from tokenbook.models.unigram import Unigram
from tokenbook.models.unigram.lattice import Edge, ViterbiStep
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, spelled
from tokenbook.views.kit.excerpt import CutWord, Excerpt
from tokenbook.views.kit.html import Html, join, note, nsentence, sentence, tag
from tokenbook.views.kit.result import as_tokenizer, id_chips, result
from tokenbook.views.kit.stepper import Frame, stepper
from tokenbook.views.kit.table import table

EXCERPT_BYTES = 400
WORD_LIMIT = 64  # characters of one word
WORD_BUDGET = 7000  # cells in all the frames of one word; then it skips to the word's end
FRAME_BUDGET = 80  # no further word is begun after this many frames,
EDGE_BUDGET = 2000  # or after drawing this many edges in all


def viterbi(tokenizer: Tokenizer | Unigram, text: str | Excerpt) -> Html:
    """Step through how a Unigram tokenizer cuts `text`. A bare model takes `text` as one word."""
    tokenizer, whole = as_tokenizer(tokenizer), Excerpt.of(text)
    if not isinstance(model := tokenizer.text_model, Unigram):
        raise ValueError(_("Viterbi needs a Unigram tokenizer, such as t5 or xlm-r."))
    shown = whole.opening(EXCERPT_BYTES)
    words = [word for word in shown.words(tokenizer) if not word.is_added]
    frames: list[Frame] = []
    drawn = tokens = 0
    for number, word in enumerate(words, 1):
        if len(frames) >= FRAME_BUDGET or drawn >= EDGE_BUDGET:
            break
        lattice = _Lattice(model, word)
        place = _("Word {number}.", number=number) if len(words) > 1 else None
        frames += [
            (join([place, caption], " "), picture) for caption, picture in lattice.frames(tokenizer)
        ]
        drawn += len(lattice.edges) * len(lattice.word)
        tokens += len(lattice.ids)
    is_all_drawn = shown == whole and tokens == len(whole.ids(tokenizer))
    if whole.shown and (len(words) != 1 or not is_all_drawn or whole.dropped(tokenizer)):
        frames.append(result(tokenizer, whole))
    player = stepper(frames, N_("Viterbi"))
    rest = ngettext(
        "The steps are those of the first {n:,} token. The last shows them all.",
        "The steps are those of the first {n:,} tokens. The last shows them all.",
        tokens,
    )
    view = join([player, None if is_all_drawn else note(rest)])
    return view.needs("viterbi.css").named(player.summary)


class _Lattice:
    """One word's edges, laid out as a table with a column for each character."""

    def __init__(self, model: Unigram, whole: CutWord) -> None:
        # A long word stops where one of its tokens does. The best cut up to there is then the
        # start of the best cut of the whole word.
        start = whole.cuts[0][1]
        cuts = [cut for cut in whole.cuts if cut[2] - start <= WORD_LIMIT] or whole.cuts[:1]
        word = whole.text[start : cuts[-1][2]][:WORD_LIMIT]
        self.ids, self.is_whole = [token_id for token_id, _start, _end in cuts], word == whole.text
        self.model, self.word, self.steps = model, word, model.steps(word)
        self.edges = [edge for step in self.steps for edge in step.edges]
        self.rows = _pack(self.edges)
        self.letters = tag("tr", *(tag("th", spelled(char)) for char in word))
        self.positions = tag("tr", *(tag("td", step.end) for step in self.steps))
        self.cell = cache(self._cell)  # most edges look the same from one frame to the next

    def frames(self, tokenizer: Tokenizer) -> Iterator[Frame]:
        yield (
            ngettext(
                "The lattice has {n:,} edge: each is a piece that fits under those characters, "
                "with its score. A cut crosses the word with no gap or overlap.",
                "The lattice has {n:,} edges: each is a piece that fits under those characters, "
                "with its score. A cut crosses the word with no gap or overlap.",
                len(self.edges),
            ),
            self.picture(dict.fromkeys(self.edges, "open"), reached=0),
        )
        states: dict[Edge, str] = {}
        most = WORD_BUDGET // (len(self.edges) + 2 * len(self.word))
        for step in self.steps:
            if step.end <= most:
                now = dict.fromkeys(step.edges, "rival") | {step.winner: "winner"}
                picture = self.picture(states | now, step.end)
                yield self.caption(step), join([picture, self.sums(step)])
            states |= dict.fromkeys(step.edges, "lost") | {step.winner: "kept"}
        states |= dict.fromkeys(self.path(len(self.word)), "path")
        tokens = id_chips(tokenizer, self.ids, self.word)
        skipped = _("The other positions go the same way.") if most < len(self.word) else None
        yield (
            join([skipped, self.ending()], " "),
            join([self.picture(states, len(self.word)), tokens]),
        )

    def ending(self) -> str:
        score = _number(self.steps[-1].best)
        if self.is_whole:
            return _(
                "Follow the winners back from the end. That is the best cut, with a score of "
                "{score}.",
                score=score,
            )
        return _(
            "Follow the winners back from the end. That is the best cut of this part of a long "
            "word, with a score of {score}.",
            score=score,
        )

    def caption(self, step: ViterbiStep) -> Html:
        values = {"at": step.end, "winner": chip(self.piece(step.winner), state="lit")}
        if len(step.edges) == 1:
            return sentence("Position {at}: only {winner} ends here.", **values)
        if step.totals.count(step.best) > 1:
            verdict = nsentence(
                "Position {at}: {n} edge ends here, and {winner} wins the tie, as the longer.",
                "Position {at}: {n} edges end here, and {winner} wins the tie, as the longer.",
                len(step.edges),
                **values,
            )
        else:
            verdict = nsentence(
                "Position {at}: {n} edge ends here, and {winner} wins.",
                "Position {at}: {n} edges end here, and {winner} wins.",
                len(step.edges),
                **values,
            )
        return join([verdict, _("The rest can be forgotten.")], " ")

    def sums(self, step: ViterbiStep) -> Html:
        rows = []
        for edge, total in zip(step.edges, step.totals, strict=True):
            before = self.steps[edge[0] - 1].best if edge[0] else 0.0
            so_far = "|".join(self.piece(earlier) for earlier in self.path(edge[0]))
            sum_ = f"{_number(before)} + {_number(edge[3])} = {_number(total)}"
            rows.append(
                [
                    tag("code", spelled(so_far)) if so_far else pgettext("cut", "none"),
                    chip(self.piece(edge)),
                    sum_,
                ]
            )
        header = [_("best cut before it"), _("edge"), _("total score")]
        return table(rows, header, lit={step.edges.index(step.winner)})

    def picture(self, states: Mapping[Edge, str], reached: int) -> Html:
        rows = []
        for row in self.rows:
            cells, position = [], 0
            for edge in row:
                cells += [_gap(edge[0] - position), self.cell(edge, states.get(edge, "waiting"))]
                position = edge[1]
            rows.append(tag("tr", *cells))
        best = [tag("td", tag("b", _number(step.best))) for step in self.steps[:reached]]
        footer = tag("tfoot", self.positions, tag("tr", *best, _gap(len(self.word) - reached)))
        grid = tag("table", self.letters, *rows, footer, class_="tb-lattice", dir="auto")
        legend = note(_("Under the line: each position, and the best score up to it (rounded)."))
        return join([tag("div", grid, class_="tb-scroll"), legend])

    def _cell(self, edge: Edge, state: str) -> Html:
        start, end, token_id, score = edge
        name = tag("b" if state in ("winner", "path") else "span", spelled(self.piece(edge)))
        label = tag("small", _number(score))
        if token_id == self.model.unknown_id:
            label = join([label, " ", tag("small", _("unknown"))])
        now = "step" if state == "winner" else None
        cell = join([name, " ", label])
        return tag("td", cell, colspan=end - start, aria_current=now, class_=f"tb-{state}")

    def piece(self, edge: Edge) -> str:
        return self.word[edge[0] : edge[1]]

    def path(self, end: int) -> list[Edge]:
        """The winners that lead to position `end`."""
        if end == 0:
            return []
        winner = self.steps[end - 1].winner
        return [*self.path(winner[0]), winner]


def _pack(edges: list[Edge]) -> list[list[Edge]]:
    """Rows of edges that do not overlap, with the shortest at the top."""
    rows: list[list[Edge]] = []
    for edge in sorted(edges, key=lambda edge: (edge[1] - edge[0], edge[0])):
        for row in rows:
            if all(other[1] <= edge[0] or edge[1] <= other[0] for other in row):
                row.append(edge)
                break
        else:
            rows.append([edge])
    return [sorted(row) for row in rows]


@cache
def _gap(columns: int) -> Html:
    return tag("td", colspan=columns) if columns else Html()


def _number(score: float) -> str:
    return separators(f"{score:.1f}").replace("-", "−")
