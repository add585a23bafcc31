"""`explain`, with a box for the reader's own text and a choice of tokenizer."""

from collections.abc import Mapping

from tokenbook.locale import N_, _
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import labelled_rows, token_count, tokenized
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, heading, join
from tokenbook.views.kit.inputs import choice, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.lessons.explain import explain
from tokenbook.views.player.encoding_player import EXCERPT_BYTES

PRESETS = {
    N_("English"): "Tokenizers don't agree.",
    N_("German"): "Digitalisierung verändert die Arbeit",
    N_("Russian"): "Мой друг читает книгу.",
    N_("Spanish"): "¡Feliz año nuevo!",
    N_("Emoji"): "great😀 great 😀",
    N_("Code"): "if x:\n    return 2025",
}


def explain_lab(tokenizers: Mapping[str, Tokenizer], text: str | None = None) -> Live:
    """Type a text, see it cut by all of `tokenizers`, and choose one to have explained."""
    if not tokenizers:
        raise ValueError("give at least one tokenizer")

    def show(text: str, name: str) -> Html:
        # Drawing is what takes time, so count all of a long text but draw only its start.
        whole = Excerpt.of(text)
        start = whole.opening(EXCERPT_BYTES)
        cuts = labelled_rows(
            (heading(title), token_count(each.count(text)), tokenized(each, start).chips())
            for title, each in tokenizers.items()
        )
        caveat = start.caveat(whole, _("The counts are for the whole text.") + " ")
        return join([cuts, caveat, explain(tokenizers[name], text)])

    box = text_box(text, presets=PRESETS)
    return live(show, text=box, name=choice(N_("Explain"), list(tokenizers)))
