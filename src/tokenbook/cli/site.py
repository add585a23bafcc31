"""`tokenbook site`: the course as a website."""

from pathlib import Path
from typing import Annotated

import typer

from tokenbook.cli.terminal import say, warn


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the website goes.")],
    course: Annotated[
        Path | None,
        typer.Option(help="Your own copy of the course. Default: the one that is installed."),
    ] = None,
    teacher: Annotated[
        bool, typer.Option("--teacher", help="Add the teacher's guide, with its answers.")
    ] = False,
    lang: Annotated[
        list[str] | None,
        typer.Option(
            "--lang",
            metavar="LANG",
            help="An edition to build; may be repeated. The first is at the top. Default: all.",
        ),
    ] = None,
) -> None:
    """Build the course as a static website in DIR: to read, and to run in the browser.

    It holds no worked solutions. Run again, it replaces only the files that it wrote.
    """
    from tokenbook.course.copying import course_folder
    from tokenbook.course.site import build_site

    pages, warnings = build_site(course or course_folder(), folder, languages=lang, teacher=teacher)
    for warning in warnings:
        warn(warning)
    say(f"Wrote {pages} pages. Upload {folder} to a web server, or try it here with:")
    say(f'python -m http.server --bind 127.0.0.1 --directory "{folder}"')
