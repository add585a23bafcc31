"""Set the course up in a local environment, and open it.

python start.py          open your copy, my-course/, in JupyterLab, with options such as --port=8890
python start.py --lang de    the same in German; or ru, es, en. Your copy keeps the language
python start.py test     run the tests
python start.py check    run any `tokenbook` command; `python start.py --help` lists them
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"


def install(folder: Path, *wanted: str) -> Path:
    """The Python of an environment that has `wanted`. It is made once, and again if things move."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    state = ascii((ROOT, wanted)).encode() + (ROOT / "pyproject.toml").read_bytes()
    done = folder / f"installed-{hashlib.sha256(state).hexdigest()[:16]}"
    if done.exists() and python.exists():
        return python
    print(f"Installing into {folder}. This happens once, and may take a few minutes.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", folder]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    if subprocess.call([python, "-m", "pip", "install", *wanted], cwd=ROOT):
        sys.exit("The installation failed, as pip says above. Check the network, and try again.")
    done.touch()
    return python


def with_command(arguments: "list[str]") -> "list[str]":
    """Without a command, open the course."""
    if arguments and (not arguments[0].startswith("-") or arguments[0] in ("-h", "--help")):
        return arguments
    return ["lab", str(ROOT), *arguments]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script must greet older Pythons too)
        sys.exit(f"tokenbook needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        python = install(ENVIRONMENT, "--editable", ".[test]")
        # Saved files must load in two versions of `tokenizers`, which cannot share an environment.
        other = install(ENVIRONMENT / "tokenizers-1", "tokenizers==1.0.1")
        os.environ["TOKENBOOK_TOKENIZERS_1"] = str(other)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores already
        # A notebook's cells share a kernel, so each file stays with one worker.
        workers = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
        child = subprocess.Popen([python, "-m", "pytest", *workers, *arguments[1:]], cwd=ROOT)
    else:
        python = install(ENVIRONMENT, "--editable", ".")
        child = subprocess.Popen([python, "-m", "tokenbook", *with_command(arguments)])
    # Ctrl-C reaches the child as well. Let it finish: JupyterLab asks before it shuts down.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
