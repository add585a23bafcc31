"""WordPiece's cursor: each look-up in the vocabulary, from the longest stretch down."""

from collections.abc import Iterator
from itertools import chain, islice

from tokenbook.locale import N_, _, ngettext
from tokenbook.models.wordpiece import MatchStep, WordPiece
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, chip_row, spelled
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, section, sentence, tag
from tokenbook.views.kit.result import as_tokenizer, ending_in, result
from tokenbook.views.kit.stepper import Frame, stepper

EXCERPT_BYTES = 400
FRAME_BUDGET = 150
FIRST_MISSES = 20  # over the budget, later misses are only listed under their match
RECENT = 12  # tokens kept in sight


def longest_match(tokenizer: Tokenizer | WordPiece, text: str | Excerpt) -> Html:
    """Step through how WordPiece cuts `text`. A bare model takes `text` as one word."""
    tokenizer, whole = as_tokenizer(tokenizer), Excerpt.of(text)
    if not isinstance(model := tokenizer.text_model, WordPiece):
        raise ValueError(_("Longest match needs a WordPiece tokenizer, such as bert-uncased."))
    shown = whole.opening(EXCERPT_BYTES)
    words = [word.text for word in shown.words(tokenizer) if not word.is_added]
    frames = ending_in(result(tokenizer, whole), _frames(model, words), FRAME_BUDGET)
    player = stepper(frames if whole.shown else [], N_("Longest match"))
    caveat = shown.caveat(whole, _("The last step has the tokens of the whole text.") + " ")
    return join([player, caveat]).needs("longest_match.css").named(player.summary)


def _frames(model: WordPiece, words: list[str]) -> Iterator[Frame]:
    steps = chain.from_iterable(map(model.steps, words))
    is_long = any(islice(steps, FRAME_BUDGET, None))
    done: list[int] = []
    for number, word in enumerate(words, 1):
        place = (
            _("Word {number} of {count}.", number=number, count=len(words))
            if len(words) > 1
            else None
        )
        misses = FIRST_MISSES * (number == 1) if is_long else FRAME_BUDGET
        for caption, picture, ids in _walk(model, word, misses):
            so_far = _tokens(model, done + ids)
            yield join([place, caption], " "), join([picture, section(_("Tokens so far"), so_far)])
        done += model.encode(word)


def _walk(model: WordPiece, word: str, misses: int) -> Iterator[tuple[Html, Html, list[int]]]:
    """For each step: a caption, a picture, and the ids by then. Only the first `misses` get one."""
    ids: list[int] = []
    missed: list[str] = []
    cursor = 0
    for step in model.steps(word):
        if step.id is None:
            missed, misses = [*missed, step.piece], misses - 1
            if misses < 0:
                continue
        else:
            ids, cursor = [*ids, step.id], step.end
        state = "miss" if step.id is None else "hit"
        yield _caption(step, word), _picture(word, step.start, step.end, state, missed), ids
        if step.id is not None:
            missed = []
    if cursor < len(word):
        if model.longest_word is not None and len(word) > model.longest_word:
            reason = ngettext(
                "The word has over {n} character, so nothing is looked up.",
                "The word has over {n} characters, so nothing is looked up.",
                model.longest_word,
            )
        else:
            reason = _("Dead end: no piece fits at the cursor.")
            reason += " " + _("What was found before it is lost too.") if ids else ""
        unknown = chip(model.vocabulary.pieces[model.unknown_id], state="bad")
        caption = join(
            [reason, sentence("The whole word becomes {unknown}.", unknown=unknown)], " "
        )
        yield caption, _picture(word, 0, len(word), "lost", missed), [model.unknown_id]


def _caption(step: MatchStep, word: str) -> Html:
    if step.id is None:
        miss = sentence("{piece} is not in the vocabulary.", piece=chip(step.piece, state="plain"))
        return join([miss, _("Try a shorter piece.") if step.end - step.start > 1 else None], " ")
    hit = sentence("{piece} is in the vocabulary.", piece=chip(step.piece, step.id, state="good"))
    next_ = (
        _("That finishes the word.") if step.end == len(word) else _("The cursor moves past it.")
    )
    return join([hit, next_], " ")


def _picture(word: str, start: int, end: int, state: str, missed: list[str]) -> Html:
    window = tag("u", spelled(word[start:end]), class_=f"tb-{state}")
    letters = [tag("span", spelled(word[:start])), window, spelled(word[end:])]
    tried = join((tag("s", spelled(piece)) for piece in missed), " ")
    return join(
        [
            tag("p", *letters, class_="tb-cursor", dir="auto"),
            tag(
                "p",
                sentence("Tried here: {pieces}", pieces=tried) if missed else None,
                class_="tb-note tb-tried",
            ),
        ]
    )


def _tokens(model: WordPiece, ids: list[int]) -> Html:
    pieces = model.vocabulary.pieces
    row = [
        chip(pieces[i], i, label=i, colour=at, state="bad" if i == model.unknown_id else None)
        for at, i in list(enumerate(ids))[-RECENT:]
    ]
    return chip_row(["…", *row] if len(ids) > RECENT else row) if ids else note(_("None yet."))
