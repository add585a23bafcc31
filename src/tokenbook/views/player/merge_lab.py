"""The merge player, with controls that retrain it on the reader's own text."""

from functools import partial

from tokenbook.locale import _, pgettext
from tokenbook.views.kit.inputs import choice, slider, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.player.merge_player import merge_player
from tokenbook.views.player.presets import PRESETS

TEXT_LIMIT = 200_000  # characters


def merge_lab(text: str | None = None, *, by: str = "character", code: bool = False) -> Live:
    """Type or paste a corpus, and watch BPE train on it."""
    presets = {_(name): each for name, each in PRESETS.items()}
    starts = {
        pgettext("Start from each", "character"): "character",
        pgettext("Start from each", "byte"): "byte",
    }
    ties = {
        pgettext("A tie goes to the pair that sorts", "first"): "smallest",
        pgettext("A tie goes to the pair that sorts", "last"): "largest",
    }
    return live(
        partial(merge_player, code=code),
        text=text_box(text, _("Your corpus"), presets=presets, rows=3, limit=TEXT_LIMIT),
        # Translators: The label of a menu that offers "character" and "byte".
        by=choice(_("Start from each"), starts, by),
        # Translators: The label of a menu that offers "first" and "last". Keep it short.
        ties=choice(_("A tie goes to the pair that sorts"), ties),
        merges=slider(_("Merges"), [5, 10, 20, 30, 50, 100, 200, 500], 30),
    )
