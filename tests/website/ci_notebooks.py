"""Every lesson and worked solution, in the browser's kernel, against its saved outputs."""

import re
from difflib import unified_diff

import pytest
from nbformat.v4 import new_code_cell
from website.hosting import hosting

from tokenbook.course import notebooks
from tokenbook.course.build import execute
from tokenbook.course.copying import course_folder
from tokenbook.course.site import build_site, runtime, wheels
from tokenbook.course.site.cells import ASSETS
from tokenbook.locale import catalogues
from tokenbook.views.kit.availability import fell_short

COURSE = course_folder()
PATHS = [
    path
    for folder in ("notebooks", "solutions")
    for path in notebooks.of_course(COURSE / folder)
    if path.stem not in ("00_index", "glossary")
]
NOT_ON_THE_SITE = re.compile("matplotlib|FLORES-200|SmolLM2's (weights|config)")
PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
QUIZ = "from tokenbook import views; views.quiz(1)"
WRONG_ANSWER = """from tokenbook.practice import check
def decode(ids, vocabulary):
    return "".join({id: piece for piece, id in vocabulary.items()}[id] for id in ids)
check("01_decode", decode)"""
MARK = "import js; _ = await js.fetch('{}mark')"  # parts the server's log between two cells
# Runs cells, and returns the outputs of each. The kernel is new unless the path is the last one.
RUN = """async ([path, sources]) => {
  const { sessions } = jupyterapp.serviceManager;
  const kernel = { name: "python" };
  if (window.session?.path !== path) {
    await window.session?.shutdown();
    window.session = await sessions.startNew({ path, name: path, type: "notebook", kernel });
  }
  await session.kernel.requestExecute({ code: "%reset -f" }).done;
  const cells = [];
  for (const code of sources) {
    const future = session.kernel.requestExecute({ code });
    const outputs = [];
    future.onIOPub = ({ header: { msg_type }, content }) => {
      if (msg_type === "clear_output") outputs.length = 0;
      if (/^(stream|error|display_data|execute_result)$/.test(msg_type)) outputs.push(content);
    };
    await future.done;
    cells.push(outputs);
  }
  return cells;
}"""


def open_lab(chromium, server):
    page = chromium.new_page()
    page.goto(f"{server.url}run/lab/index.html?path=docs/views.md")  # this starts no kernel
    page.locator(".jp-MarkdownViewer").wait_for(timeout=180_000)
    return page


@pytest.fixture(scope="module")
def lab(chromium, built):
    with hosting(built) as server, open_lab(chromium, server) as page:
        yield page


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def shown(outputs):
    """What a reader sees of a cell. A plot's bytes change with the version of matplotlib."""
    seen = ""
    for output in sorted(outputs, key=lambda output: "data" in output):  # as `build` gathers prints
        data = output.get("data", {})
        seen += "".join(output.get("text", "")) + "\n".join(output.get("traceback", []))
        seen += "".join(data.get("text/plain", ""))
        seen += PICTURE.sub("", ASSETS.sub("", "".join(data.get("text/html", "")), count=1))
    return seen.replace("><", ">\n<").splitlines()


@pytest.mark.parametrize("path", PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_notebook_gives_its_saved_outputs(lab, path):
    cells = code_cells(notebooks.read(path))
    # To save time, the solutions share a kernel.
    place = f"notebooks/{path.name}" if path.parent.name == "notebooks" else "exercises/all.ipynb"
    results = lab.evaluate(RUN, [place, [cell["source"] for cell in cells]])
    differences = []
    for cell, outputs in zip(cells, results, strict=True):
        if not NOT_ON_THE_SITE.search(fell_short(outputs) or ""):
            saved, now = shown(cell["outputs"]), shown(outputs)
            differences += unified_diff(saved, now, cell["source"][-60:], n=0, lineterm="")
    assert not differences, "\n".join(differences)


@pytest.mark.parametrize("language", catalogues.languages()[1:])
def test_an_edition_runs_in_its_language(lab, built, language):
    """A lesson and a checked exercise, against a run of the same cells on this computer."""
    for name in ("notebooks/01_text_to_numbers.ipynb", "exercises/01_text_to_numbers.ipynb"):
        handed_out = notebooks.read(built / "run/files" / language / name)
        if name.startswith("exercises"):  # one wrong answer, which gets a diagnosis
            handed_out["cells"] = [new_code_cell(WRONG_ANSWER)]
        cells = code_cells(execute(handed_out, COURSE / name, language))
        results = lab.evaluate(RUN, [f"{language}/{name}", [cell["source"] for cell in cells]])
        assert list(map(shown, results)) == [shown(cell["outputs"]) for cell in cells]
        english = code_cells(execute(handed_out, COURSE / name, "en"))
        assert shown(results[-1]) != shown(english[-1]["outputs"])


def test_a_later_lesson_is_english_in_any_edition(lab):
    english, german = (
        lab.evaluate(RUN, [f"{folder}notebooks/06_real_pipelines.ipynb", [QUIZ]])
        for folder in ("", "de/")
    )
    assert "Not quite." in "".join(shown(german[0]))
    assert shown(german[0]) == shown(english[0])


def test_matplotlib_and_word_lists_are_fetched_only_when_needed(chromium, tmp_path, monkeypatch):
    """With a stand-in for matplotlib, whose real wheel only Pyodide's own server has."""
    parts = runtime.obtain()
    stand_in = {"matplotlib/__init__.py": b"raise RuntimeError('the stand-in')"}
    ((name, content),) = wheels._wheel("matplotlib", stand_in).items()
    parts.groups["on-demand"]["matplotlib"] = tmp_path / name
    (tmp_path / name).write_bytes(content)
    monkeypatch.setattr(runtime, "obtain", lambda: parts)
    build_site(COURSE, tmp_path / "site", languages=["en"])
    steps = {
        "from tokenbook import views; import wordfreq": [],
        "print(wordfreq.top_n_list('is', 1))": ["small_is.msgpack.gz"],
        "views.plots.axes('x', 'y')": [name],
    }
    with hosting(tmp_path / "site") as server, open_lab(chromium, server) as page:
        marked = [line for code in steps for line in (code, MARK.format(server.url))]
        results = page.evaluate(RUN, ["notebooks/new.ipynb", marked])
    asked = "\n".join(path for path, _ in server.log).split("/mark")
    for expected, paths in zip(steps.values(), asked, strict=False):
        assert re.findall(r"matplotlib-0.*|\w+\.msgpack.gz|\w+\.tiktoken", paths) == expected
    assert shown(results[2]) == ["['og']"]
    assert results[4][0]["evalue"] == "the stand-in"
