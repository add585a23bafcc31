"""How any tokenizer got its tokens: the stages, then the cut, step by step."""

from tokenbook.locale import N_, _
from tokenbook.models.bpe import BPE
from tokenbook.models.unigram import Unigram
from tokenbook.models.wordpiece import WordPiece
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip
from tokenbook.views.kit.excerpt import CutWord, Excerpt
from tokenbook.views.kit.html import Html, join, nsentence, section
from tokenbook.views.kit.result import ending_in, id_chips, result
from tokenbook.views.kit.stepper import Frame, stepper
from tokenbook.views.lessons.longest_match import longest_match
from tokenbook.views.lessons.stages import stages
from tokenbook.views.lessons.viterbi import viterbi
from tokenbook.views.player.encoding_player import EXCERPT_BYTES, encoding_player

LOOK_UPS = 100


def explain(tokenizer: Tokenizer, text: str | Excerpt) -> Html:
    """Follow `text` through any tokenizer, trained or loaded, and play how its words are cut."""
    pipeline = stages(tokenizer, text)
    if not Excerpt.of(text).shown:
        return pipeline
    parts = [
        section(_("The stages of {name}", name=tokenizer.name), pipeline),
        section(_("The cut, step by step"), _player(tokenizer, Excerpt.of(text))),
    ]
    return join(parts).named(pipeline.summary)


def _player(tokenizer: Tokenizer, text: Excerpt) -> Html:
    match tokenizer.model:
        case BPE():
            return encoding_player(tokenizer, text)
        case WordPiece():
            return longest_match(tokenizer, text)
        case Unigram():
            return viterbi(tokenizer, text)
    words = text.opening(EXCERPT_BYTES).words(tokenizer)
    frames = (_look_up(tokenizer, word) for word in words)
    return stepper(ending_in(result(tokenizer, text), frames, LOOK_UPS), N_("Look-up"))


def _look_up(tokenizer: Tokenizer, word: CutWord) -> Frame:
    """Words, characters and bytes leave nothing to choose."""
    ids = [token_id for token_id, _start, _end in word.cuts]
    unknown = tokenizer.model.unknown_id in ids
    count = len(tokenizer.text_model.encode(word.text)) if not word.is_added else 1
    verdict = nsentence(
        "{word} is looked up as {n:,} token.",
        "{word} is looked up as {n:,} tokens.",
        count,
        word=chip(word.text, state="plain"),
    )
    remark = _("What the vocabulary lacks becomes the unknown token.") if unknown else None
    picture = id_chips(tokenizer, ids, word.text)
    return join([verdict, remark], " "), picture
