import shutil
import subprocess
import sys

import nbformat
import pytest
from learners_work import as_built, need_lessons_as_built
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from typer.testing import CliRunner
from website.pages import dead_links, read_site

import tokenbook as tb
from tokenbook.cli import app
from tokenbook.course import notebooks, stubs
from tokenbook.course.copying import FOR_TEACHERS, course_folder
from tokenbook.course.site import build_site, runtime

COURSE = course_folder()
LESSONS = [path.stem for path in notebooks.of_course(COURSE / "solutions")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    need_lessons_as_built()
    runtime.obtain()
    folder = tmp_path_factory.mktemp("site")
    result = CliRunner().invoke(app, ["site", str(folder), "--lang", "en"])
    assert result.exit_code == 0
    (folder.parent / "said.txt").write_text(result.output, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def site(folder):
    return read_site(folder)


@pytest.fixture
def build(tmp_path):
    """Build a course whose index is these cells. Returns the pages and the warnings."""

    def run(*cells):
        (tmp_path / "notebooks").mkdir(exist_ok=True)
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), tmp_path / "notebooks" / "00_index.ipynb")
        _, warnings = build_site(tmp_path, tmp_path / "site", languages=["en"], running=False)
        return read_site(tmp_path / "site"), warnings

    return run


def test_next_and_previous_lead_through_the_whole_course(site):
    numbered = [name for name in LESSONS if name[0].isdigit()]
    order = [f"{name}.html" for name in ["index", *numbered, "glossary", "playground", "merge-lab"]]
    assert [site[name].find(rel="next")["href"] for name in order[:-1]] == order[1:]
    assert [site[name].find(rel="prev")["href"] for name in order[1:]] == order[:-1]
    assert all(f"exercises/{name}.html" in site for name in LESSONS)


def test_no_link_is_dead(site, folder):
    assert not dead_links(site, folder)
    # A link that leads nowhere becomes plain text, with a warning.
    assert "links to" not in (folder.parent / "said.txt").read_text(encoding="utf-8")


def test_no_solution_is_published(site):
    for name in LESSONS:
        published = site[f"exercises/{name}.html"].text
        code = "\n".join(
            c["source"] for c in notebooks.read(COURSE / f"solutions/{name}.ipynb")["cells"]
        )
        assert published.count("raise NotImplementedError  #") == len(stubs.SOLUTION.findall(code))
        assert "SOLUTION" not in published
    assert not [name for name in site if "solution" in name or "practice" in name]


def test_nothing_private_is_among_the_files_to_run(folder):
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*")}
    for wheel in folder.glob("python/tokenbook*.whl"):
        names |= set(runtime.unpack(wheel.read_bytes()))
    assert "run/files/docs/views.md" in names
    assert not [name for name in names if name.endswith(".po") or "babel" in name]
    assert not [name for name in names if "solutions/" in name or name.endswith(FOR_TEACHERS)]


def test_every_lesson_and_every_live_view_links_to_its_notebook(site):
    for name in LESSONS:
        assert site[f"exercises/{name}.html"].select_one(".run")["href"].endswith(f"{name}.ipynb")
        if lesson := site.get(f"{name}.html"):
            assert lesson.select_one(".run")["href"].endswith(f"notebooks/{name}.ipynb")
            assert all(view.select("a[href*='&cell=']") for view in lesson.select(".tb-example"))
    assert site["04_training_bpe.html"].select("tb-form textarea")


def test_every_glossary_link_leads_to_its_term(site):
    links = site["glossary.html"].select(".prose strong ~ a")
    assert links and all("#term-" in link["href"] for link in links)


def test_every_real_tokenizer_is_credited(site):
    assert {name.text for name in site["credits.html"].select("td code")} >= set(tb.REAL)


def test_a_page_draws_what_the_library_does_and_needs_no_heavy_package(folder, tmp_path):
    """The page's own script, run here. Its `bpe` was trained when the site was built."""
    (wheel,) = folder.glob("python/tokenbook-*.whl")
    shutil.unpack_archive(wheel, tmp_path, "zip")
    script = f"""
import sys, in_page
in_page.website._get = lambda name: open({str(folder / "python")!r} + "/" + name, "rb").read()
page, settings = in_page.Page(len), dict(names=["gpt2", "bpe"], explained="bpe")
drawn = page.playground("Straße <|endoftext|>", **settings)
assert not {{"numpy", "IPython", "ipywidgets", "jinja2"}} & set(sys.modules)
assert drawn == in_page.Session({{}}, len).draw({{"your text": "Straße <|endoftext|>"}}, **settings)
"""
    subprocess.run(
        [sys.executable, "-X", "utf8", "-"], input=script.encode(), cwd=tmp_path, check=True
    )


def test_answers_and_scratch_notebooks_stay_private_even_if_linked(build, tmp_path):
    private = ["exercises/03_bytes", "solutions/secret", "notebooks/Untitled"]
    for name in [*private, "notebooks/03_bytes-Copy1"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        nbformat.write(new_notebook(cells=[new_code_cell("my_answer")]), tmp_path / f"{name}.ipynb")
    pages, warnings = build(
        "[a](../exercises/03_bytes.ipynb) [b](../solutions/secret.ipynb) [c](missing.ipynb) "
        "[d](../src/tokenbook/practice/lessons/l03_bytes.py)"
    )
    index = pages["index.html"]
    assert index.select_one(".prose").text.split() == ["a", "b", "c", "d"]
    assert [link.text for link in index.select(".prose a")] == ["a"]
    assert sum("00_index.ipynb links to" in warning for warning in warnings) == 3
    assert "exercises/03_bytes.html" in pages
    assert not any("my_answer" in page.text for page in pages.values())


def test_formulas_need_no_script_and_prices_are_not_formulas(build):
    pages, _ = build(r"$x^2$ costs $5 or $6, `$y$` \$z\$", r"$$\frac{a}{b}$$", r"$\left($")
    first, second, broken = pages["index.html"].select(".prose")
    assert len(first("math")) == 1
    assert "costs $5 or $6, $y$ $z$" in first.text
    assert second.mfrac.text == "ab"
    assert broken.code.text == r"\left("


def test_printed_text_stays_text(build):
    text = "<script>alert(1)</script><b>$x$</b>"
    cell = new_code_cell(repr(text), outputs=[new_output("stream", text=f"\x1b[31m{text}\n")])
    main = build(cell)[0]["index.html"].main
    assert [block.text for block in main("pre")] == [repr(text), text]
    assert not main.select("script, b")


def test_pictures_are_embedded_or_left_out(build, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.svg").write_text("<svg/>", encoding="utf-8")
    main = build("![ours](../docs/a.svg) ![theirs](https://example.org/b.png)")[0][
        "index.html"
    ].main
    assert [image["src"] for image in main("img")] == ["data:image/svg+xml;base64,PHN2Zy8+"]
    assert "theirs" in main.text


def test_a_cell_can_be_kept_off_the_website(build):
    hidden = new_markdown_cell("Press Run", metadata={"tags": ["notebook-only"]})
    assert [p.text.strip() for p in build("Hello", hidden)[0]["index.html"].select(".prose")] == [
        "Hello"
    ]


def test_an_edited_or_cleared_lesson_is_reported(build, tmp_path):
    _, (edited, cleared) = build(new_code_cell("1 + 1"))
    assert "has been edited" in edited
    assert "tokenbook build notebooks/00_index.ipynb" in cleared
    built = as_built(COURSE / "notebooks/04_training_bpe.ipynb")
    shutil.copy(built, tmp_path / "notebooks/00_index.ipynb")
    _, warnings = build_site(tmp_path, tmp_path / "site", languages=["en"], running=False)
    assert all("links to" in warning for warning in warnings)


def test_a_folder_that_is_not_the_course_is_refused(tmp_path):
    with pytest.raises(ValueError, match="does not hold the course"):
        build_site(tmp_path, tmp_path / "site")


def test_the_teachers_guide_is_published_only_on_request(build, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/teaching.md").write_text("# The rubric", encoding="utf-8")
    pages, _ = build("[guide](../docs/teaching.md)")
    assert sorted(pages) == ["index.html", "search.html"]
    build_site(tmp_path, tmp_path / "site", teacher=True, languages=["en"], running=False)
    assert "docs/teaching.html" in read_site(tmp_path / "site")
