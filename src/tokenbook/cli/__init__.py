"""The `tokenbook` command. Each subcommand is the function of its name in the module of its name.

A module imports anything slow inside its function, so that every command starts quickly.
"""

import importlib
import io
import signal
import sys
from typing import Any

import typer

from tokenbook.cli import wildcards
from tokenbook.cli.terminal import warn

COMMANDS = [
    "lab",
    "init",
    "check",
    "count",
    "show",
    "compare",
    "train",
    "grade",
    "handout",
    "fetch",
    "worksheet",
    "exam",
    "quizzes",
    "site",
    "build",
    "translate",
]
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
# typer exports only this subclass. Where the base lives depends on typer's version.
USAGE_ERROR: Any = typer.BadParameter.__base__

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


@app.callback()
def tokenbook() -> None:
    """A notebook course on how language models turn text into tokens."""


for _name in COMMANDS:
    _command = getattr(importlib.import_module(f"tokenbook.cli.{_name}"), _name)
    app.command(_name, context_settings=PASS_ON if _name == "lab" else None)(_command)


def main() -> None:
    """Run a command. What the user can put right is one line and a non-zero status.

    Ctrl-C and a closed pipe end it without a word: typer sees to both.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A `kill`, or a closed window, tidies up as Ctrl-C does. Under nohup, it is left alone.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    try:
        arguments = sys.argv[1:] or ["--help"]
        if sys.platform == "win32":
            arguments = wildcards.expand(arguments)
        sys.exit(app(arguments, prog_name="tokenbook", standalone_mode=False))
    except USAGE_ERROR as error:
        command = error.ctx.command_path if error.ctx else "tokenbook"
        warn(f"{error.format_message()} (see `{command} --help`)")
        sys.exit(2)
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else error)
    except ValueError as error:
        warn(error)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        warn("this computer has too little memory for that: try a smaller input")
    sys.exit(1)
