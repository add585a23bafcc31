"""Step through frames that Python has already drawn, with no round trip to the kernel."""

from collections.abc import Iterable
from itertools import islice

from tokenbook.locale import N_, _, ngettext
from tokenbook.views.kit.html import Html, heading, join, note, tag

LABEL = N_("Steps")
FRAME_LIMIT = 300
ENDLESS = 10_000  # frames; the search for the last one gives up here
PLAYING = ("words.js", "transport.css", "keep_keys.js", "transport.js", "present.js")

Frame = tuple[object, object]  # a caption, and the picture that it describes


def stepper(frames: Iterable[Frame], label: str = LABEL, *, limit: int = FRAME_LIMIT) -> Html:
    """A player for `(caption, picture)` frames. Without JavaScript they unfold as a list.

    Past `limit` it skips to the last frame. A picture that scrolls follows its `aria-current`.
    """
    listed = list(islice(frames, limit + ENDLESS))
    if not listed:
        return note(_("There are no steps to show."))
    left_out = None
    if len(listed) == limit + ENDLESS:
        listed = listed[:limit]
        left_out = ngettext(
            "Showing the first {n:,} step.", "Showing the first {n:,} steps.", limit
        )
    elif len(listed) > limit:
        left_out = ngettext(
            "Showing the first {limit:,} of {n:,} step, and the last.",
            "Showing the first {limit:,} of {n:,} steps, and the last.",
            len(listed),
            limit=limit - 1,
        )
        listed[limit - 1 : -1] = []
    first, *rest = (
        tag("div", tag("p", caption, class_="tb-caption"), picture, class_="tb-frame")
        for caption, picture in listed
    )
    offer = ngettext("Show the other {n:,} step", "Show the other {n:,} steps", len(rest))
    more = tag("details", tag("summary", offer), *rest)
    inside = join([first, more if rest else None]).needs(*PLAYING, "stepper.js")
    view = join([playing("tb-stepper", heading(label), inside), left_out and note(left_out)])
    steps = ngettext("{n:,} step", "{n:,} steps", len(listed))
    return view.named(f"{heading(label)}: {steps}")


def playing(name: str, label: str, inside: Html, **attributes: object) -> Html:
    """A player's element. It lists its scripts, so that it can save itself with them."""
    scripts = " ".join(asset for asset in inside.assets if asset.endswith(".js"))
    return tag(name, inside, role="group", aria_label=label, data_scripts=scripts, **attributes)
