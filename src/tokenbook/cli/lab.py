"""`tokenbook lab`: open the course in JupyterLab."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Annotated

import typer

from tokenbook.cli.init import prepare
from tokenbook.cli.language import Lang

COURSE = Path(__file__).parent.parent / "course"


def lab(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="Default: here.")] = None,
    lang: Lang = None,
) -> None:
    """Open your copy of the course in JupyterLab, at its index.

    The copy is first made or brought up to date, as by `init`. In a clone it is my-course/.
    Other options, such as --port=8890 or --no-browser, go to JupyterLab.
    """
    from jupyterlab.labapp import main as run_jupyterlab

    from tokenbook.course.notebooks import INDEX

    options = list(context.args)
    if folder is not None and str(folder).startswith("-"):  # an option came first
        folder, options = None, [str(folder), *options]
        if (Path(options[-1]) / INDEX).exists():
            folder = Path(options.pop())
    if folder is None and not Path(INDEX).exists():
        raise ValueError("the course is not in this folder: try `tokenbook lab my-course`")
    course = prepare(folder or Path(), language=lang)
    # So that `tokenbook check` works in JupyterLab's terminal, with no environment activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name != "nt" and not sys.stdout.isatty():
        # Started from an editor or a script, Jupyter would run a login shell, which resets PATH.
        shell = os.environ.get("SHELL") or "sh"
        options.insert(0, f"--ServerApp.terminado_settings=shell_command={shell}")
    run_jupyterlab(
        argv=[
            f"--ServerApp.root_dir={course}",
            f"--LabApp.default_url=/lab/tree/{INDEX}",
            # Defaults that suit a learner: Markdown opens rendered, and nothing pops up.
            f"--LabApp.app_settings_dir={COURSE / 'lab_settings'}",
            # An editable install holds a copy of the extension, which `git pull` leaves behind.
            f"--LabApp.extra_labextensions_path={COURSE / 'extension'}",
            *options,
        ]
    )
