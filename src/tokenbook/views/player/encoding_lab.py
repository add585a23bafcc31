"""The encoding player, with a box for the reader's own text."""

from collections.abc import Mapping

from tokenbook.locale import N_
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.inputs import choice, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.player.encoding_player import encoding_player

PRESETS = {
    N_("English"): "the unhappiest reader",
    N_("German"): "die Wohnungen der Freundinnen",
    N_("Russian"): "она читает книги",
    N_("Spanish"): "las canciones pequeñas",
    N_("Emoji"): "well done 👍🏽",
    N_("Code"): "return x + 1",
}


def encoding_lab(tokenizers: Tokenizer | Mapping[str, Tokenizer], text: str | None = None) -> Live:
    """Type a text, and watch a BPE tokenizer encode it. Given several by name, choose one."""
    box = text_box(text, presets=PRESETS, rows=1)
    if not isinstance(tokenizers, Mapping):
        return live(lambda text: encoding_player(tokenizers, text), text=box)
    if not tokenizers:
        raise ValueError("give at least one tokenizer")
    return live(encoding_player, text=box, tokenizer=choice(N_("Tokenizer"), tokenizers))
