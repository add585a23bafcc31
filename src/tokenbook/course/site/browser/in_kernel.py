"""Runs when a notebook's kernel starts in the browser."""


def _start() -> None:
    """A function, or its names would be among the reader's variables."""
    import os
    from typing import Any

    from IPython.core.getipython import get_ipython

    from tokenbook.formats import website
    from tokenbook.locale import VARIABLE

    shell: Any = get_ipython()

    def choose_language(_cell: object) -> None:
        """By the edition's folder, because over plain HTTP Python cannot read the marker in it."""
        path = shell.kernel._parent_header["metadata"].get("notebook", "")  # from website.js
        os.environ["JPY_SESSION_NAME"] = path
        if website.fetch_language(folder := path.partition("/")[0]):
            os.environ.setdefault(VARIABLE, folder)

    website.install()
    shell.Completer.use_jedi = False
    shell.events.register("pre_run_cell", choose_language)


_start()
del _start
