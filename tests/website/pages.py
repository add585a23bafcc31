"""Read the pages of a built site."""

import posixpath
from urllib.parse import parse_qsl, urlsplit

from bs4 import BeautifulSoup


def read_site(folder):
    return {
        path.relative_to(folder).as_posix(): BeautifulSoup(path.read_bytes(), "html.parser")
        for path in folder.rglob("*.html")
        if "run" not in path.relative_to(folder).parts
    }


def dead_links(site, folder):
    anchors = {name: {"", *(e["id"] for e in page(id=True))} for name, page in site.items()}
    dead = []
    for name, page in site.items():
        for link in page("a"):
            path, _, anchor = link["href"].partition("#")
            target = posixpath.normpath(posixpath.join(name, "..", path)) if path else name
            if target.startswith("run/"):
                address = urlsplit(target)
                query = dict(parse_qsl(address.query))
                file = folder / (f"run/files/{query['path']}" if query else address.path)
                assert query.get("cell", "") in file.read_text(encoding="utf-8")
            elif not path.startswith(("http", "data:")) and anchor not in anchors.get(target, ()):
                dead.append((name, link["href"]))
    return dead
