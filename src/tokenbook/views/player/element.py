"""The <tb-player> element: a recording to play, around a storyboard for where no script runs."""

import json
from collections.abc import Iterable, Sequence

from tokenbook.locale import _, pgettext
from tokenbook.views.kit.chips import chip, chip_row
from tokenbook.views.kit.html import Html, join, note
from tokenbook.views.kit.stepper import PLAYING, playing
from tokenbook.views.player.recording import Recording, Word, direction, joined, spelling
from tokenbook.vocabulary import Pair, Piece

BARS = 8
STORYBOARD_ROWS = 8
STORYBOARD_CHIPS = 60
STYLES = ["player", "stage", "panels", "tree"]
SCRIPTS = [
    *("helpers", "recording", "word", "stage", "bars", "merges", "chart", "inspector", "captions"),
    *("motion", "code", "frame", "player"),
]
ASSETS = (
    *("chips.css", "table.css", *PLAYING, *(f"{name}.css" for name in STYLES)),
    *(f"{name}.js" for name in SCRIPTS),
)


def element(
    label: str,
    recording: Recording,
    storyboard: Html,
    words: Sequence[Word],
    *,
    large: bool = False,
    shows_code: bool = False,
    **script: object,
) -> Html:
    """`script` is the rest of what the browser needs; any `Html` in it goes as markup."""
    opening = [symbol for word in words[:20] for symbol in word.symbols[:200]]
    data = {"barLimit": BARS, "direction": direction(opening), **recording.data()}
    data |= {key: each.markup if isinstance(each, Html) else each for key, each in script.items()}
    hint = note(_("Run the notebook, or let this page run scripts, to see this as an animation."))
    return playing(
        "tb-player",
        label,
        join([storyboard, hint]).needs(*ASSETS),
        class_="tb-large" if large else None,
        data_code=json.dumps(shows_code),
        data_recording=json.dumps(data, ensure_ascii=False, separators=(",", ":")),
    )


def training_phases() -> list[str]:
    return [
        # Translators: The phases are verbs on four small buttons, which share a phone's width.
        pgettext("phase", "Count"),
        pgettext("phase", "Pick"),
        pgettext("phase", "Merge"),
        pgettext("phase", "Add"),
    ]


def pair_chips(pair: Pair) -> Html:
    return join(map(short_chip, pair), " ")


def merge_chips(pair: Pair, rank: int) -> Html:
    return join([pair_chips(pair), " → ", short_chip(joined(pair), rank)])


def short_chip(piece: Piece, rank: int | None = None) -> Html:
    return chip(piece, colour=rank, state="plain" if rank is None else None)


def still(recording: Recording, words: Iterable[Word], steps: int) -> Html:
    """The start of the text as it stands after that many steps."""
    tokens: list[Piece] = []
    for word in words:
        tokens += word.after(steps)
        if len(tokens) > STORYBOARD_CHIPS:
            break
    row = [short_chip(t, recording.origins.get(t, [None])[0]) for t in tokens[:STORYBOARD_CHIPS]]
    more = "…" if len(tokens) > STORYBOARD_CHIPS else None
    return chip_row([*row, more], spelling(tokens))
