"""Lesson 3's player: ids arrive one at a time, and two decoders try to show them."""

from tokenbook.locale import N_, _, ngettext
from tokenbook.pipeline.spelling import spell
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chips, dropped_note, labelled_rows, quoted
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join
from tokenbook.views.kit.stepper import Frame, stepper

TOKEN_LIMIT = 36  # every frame draws every token


def streaming(tokenizer: Tokenizer, text: str) -> Html:
    """Decoding each id alone, beside `decode_stream`, which waits for whole characters."""
    tokens = tokenizer.tokenize(text)
    pieces = [token.piece for token in tokens[:TOKEN_LIMIT]]
    ids = [token.id for token in tokens[:TOKEN_LIMIT]]
    frames: list[Frame] = []
    hasty = patient = ""
    done = 0  # the tokens before this one have been shown
    for position, token in enumerate(tokens[:TOKEN_LIMIT]):
        hasty += tokenizer.decode([token.id])
        # The tokens of one character share its span, so an overlap means there is more to come.
        waiting = position + 1 < len(tokens) and tokens[position + 1].span[0] < token.span[1]
        states = dict.fromkeys(range(position + 1, len(pieces)), "dim")
        states |= dict.fromkeys(range(done, position + 1), "lit")
        if waiting:
            caption = _(
                "Id {id} arrives. The character is not complete, so hold it back.", id=token.id
            )
        else:
            ready = tokenizer.decode(ids[: position + 1]).removeprefix(patient)
            patient = tokenizer.decode(ids[: position + 1])
            caption = _(
                "Id {id} arrives and completes “{text}”. Show it.", id=token.id, text=spell(ready)
            )
            done = position + 1
        frames.append((caption, _rows(chips(pieces, ids, states=states), hasty, patient)))
    if rest := tokens[TOKEN_LIMIT:]:
        hasty += "".join(tokenizer.decode([token.id]) for token in rest)
        patient = tokenizer.decode(token.id for token in tokens)
        picture = _rows(chips(tokens, ids=True, limit=TOKEN_LIMIT), hasty, patient)
        caption = ngettext(
            "After {n:,} more id, the text is complete.",
            "After {n:,} more ids, the text is complete.",
            len(rest),
        )
        frames.append((caption, picture))
    player = stepper(frames, N_("Streaming"))
    return join([player, dropped_note(Excerpt.of(text).dropped(tokenizer))]).named(player.summary)


def _rows(tokens: Html, hasty: str, patient: str) -> Html:
    return labelled_rows(
        [
            (_("Tokens"), _("and their ids"), tokens),
            # Translators: the name of a decoder.
            (_("Hasty"), _("decodes each id alone"), quoted(hasty)),
            # Translators: the name of a decoder, which has patience.
            (_("Patient"), _("waits for the rest"), quoted(patient)),
        ]
    )
