"""Let a notebook run from top to bottom while some of its exercises are still to do."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from tokenbook.locale import _


@contextmanager
def if_finished() -> Iterator[None]:
    """Give up on the rest of the block if it calls an answer that is not written yet."""
    try:
        yield
    except NotImplementedError as error:
        frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
        print(
            _("Finish {name} first, and then run this cell again.", name=frame.f_code.co_qualname)
        )
