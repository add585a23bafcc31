"""Answers the playground and the merge lab of a web page. page_worker.js runs it under Pyodide."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import tokenbook as tb
from tokenbook import locale
from tokenbook.formats import website
from tokenbook.locale.catalogues import ENGLISH

website.install()
# These packages import every view, and so IPython and the widgets, which a page has no use for.
for package in ("tokenbook.views", "tokenbook.views.playground", "tokenbook.views.player"):
    if spec := find_spec(package):
        sys.modules[package] = module_from_spec(spec)

from tokenbook.views.kit.html import Html, problem  # noqa: E402
from tokenbook.views.playground.session import TICKED, Session  # noqa: E402


class Page:
    def __init__(self, waiting: Callable[[str], None]) -> None:
        self.session = Session({}, waiting)

    def answer(self, question: str) -> str:
        """From a view's name and its settings to a picture, both in JSON."""
        view, settings = json.loads(question)
        language = settings.pop("language", ENGLISH)  # a browser may have kept an older page
        website.fetch_language(language)
        with locale.using(language):
            try:
                html = getattr(self, view)(**settings)
            except (ValueError, OSError) as error:
                html = problem(str(error))
            picture = {"head": html.head(), "body": html.body(), "parts": self.session.parts}
        return json.dumps(picture)

    def playground(self, text: str, names: list[str], **settings: Any) -> Html:
        shelf = self.session.shelf
        shelf.failed.clear()  # the connection may be back
        for method in {*names, settings["explained"]} & {*TICKED} & {*tb.METHODS} - {*shelf.ready}:
            trained = website.download(f"{method}.json", method, Path())  # by `tokenbook site`
            shelf.ready[method] = replace(tb.load(trained), name=method)
        return self.session.draw({"your text": text}, names, **settings)

    def merge_lab(self, **settings: Any) -> Html:
        from tokenbook.views.player.merge_player import merge_player

        return merge_player(**settings)
