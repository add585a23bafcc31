"""The merge player, with controls that retrain it on the reader's own text."""

from functools import partial

from tokenbook.locale import N_
from tokenbook.views.kit.inputs import choice, slider, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.player.merge_player import merge_player
from tokenbook.views.player.presets import PRESETS

TEXT_LIMIT = 200_000  # characters
# Translators: In a menu, after "A tie goes to the pair that sorts".
TIES = {N_("first"): "smallest", N_("last"): "largest"}


def merge_lab(text: str | None = None, *, by: str = "character", code: bool = False) -> Live:
    """Type or paste a corpus, and watch BPE train on it."""
    return live(
        partial(merge_player, code=code),
        text=text_box(text, N_("Your corpus"), presets=PRESETS, rows=3, limit=TEXT_LIMIT),
        # Translators: The label of a menu that offers "character" and "byte".
        by=choice(N_("Start from each"), [N_("character"), N_("byte")], by),
        # Translators: The label of a menu that offers "first" and "last". Keep it short.
        ties=choice(N_("A tie goes to the pair that sorts"), TIES),
        merges=slider(N_("Merges"), [5, 10, 20, 30, 50, 100, 200, 500], 30),
    )
