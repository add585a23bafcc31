"""Remember what failed while a notebook was run again, to name it when an answer suffers from it.

`open("C:/Users/ana/words.txt")` works only for Ana. She is told of that, and not of the NameError
that follows from it three cells further down.
"""

import dis
import re
from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any

from tokenbook.locale import _
from tokenbook.practice.running import file_access
from tokenbook.practice.running.attempt import Outcome, called_in
from tokenbook.practice.running.limits import Stopped

ANY_NAME = "*"  # as in `from mine import *`


class Setbacks:
    def __init__(self, names: Mapping[str, Any]) -> None:
        self.names = names  # the notebook's
        self.failures: dict[str, str] = {}  # by the name that each would have set or filled
        self.peeks: set[str] = set()  # the names in statements that reached for hidden answers

    def cannot_read(self, source: str, error: BaseException) -> None:
        what = re.sub(r"<[^<>]*>, |\S+\.py, ", "", str(error))
        for name in re.findall(r"^\s*(?:def|class)\s+(\w+)", source, re.MULTILINE):
            self.failures[name] = _(
                "Python cannot read the cell that defines `{name}`: {error}.", name=name, error=what
            )

    def failed(self, cell: int, code: CodeType, error: BaseException) -> None:
        if file_access.peeked(error):
            self.peeks |= {*code.co_names}
        if isinstance(error, NotImplementedError):  # it tried out an answer that is still to do
            return
        what = _(str(error)) if isinstance(error, Stopped) else f"{type(error).__name__}: {error}"
        failure = _(
            "Code cell {cell} failed when the notebook was run again. {error}",
            cell=cell,
            error=what[:300],
        )
        if isinstance(error, NameError):
            failure = self.about(error.name or "") or failure
        filled = [n for n in code.co_names if isinstance(self.names.get(n), list | dict | set)]
        self.failures |= dict.fromkeys([*_names_set_by(code), *filled], failure)

    def about(self, name: str) -> str:
        """Why there is nothing called `name`, if that is known."""
        return self.failures.get(name) or self.failures.get(ANY_NAME, "")

    def behind(self, outcomes: Sequence[Outcome]) -> str:
        """The failure that kept something from the answer that had these outcomes."""
        if missing := next((one.missing_name for one in outcomes if one.missing_name), None):
            return self.about(missing)
        codes = (getattr(self.names.get(name), "__code__", None) for name in called_in(outcomes))
        used = sorted(name for code in codes if code for name in code.co_names)
        return next((self.failures[name] for name in used if name in self.failures), "")

    def peeked_for(self, name: str, last: Outcome) -> bool:
        """Whether the answer called `name` is lacking because it was to be the course's own."""
        unanswered = last.kind in ("todo", "broken") and name in self.peeks
        return unanswered or file_access.CHECKER in self.about(last.missing_name)


def _names_set_by(code: CodeType) -> list[str]:
    steps = list(dis.get_instructions(code))
    names = [step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")]
    names += [ANY_NAME] * ((ANY_NAME,) in code.co_consts)
    if "get_ipython" in code.co_names:  # `%%time` has its cell as a string
        texts = "\n".join(one for one in code.co_consts if isinstance(one, str))
        names += re.findall(r"^(?:def )?(\w+)(?: *=|\()", texts, re.MULTILINE)
    return names
