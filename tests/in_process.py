"""Run the `tokenbook` command without the wait for a new Python and its imports."""

import io
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from tokenbook import cli


def tokenbook(*arguments, folder="."):
    command, out, err = ["tokenbook", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        chdir(folder),
        patch("sys.argv", command),
        patch("signal.signal"),  # the signals are pytest's
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        cli.main()
    status = ended.value.code or 0
    return subprocess.CompletedProcess(command, status, out.getvalue(), err.getvalue())
