"""What somebody with only a browser does."""

import csv
import json
import re
import zipfile

from browser.harness import NOTEBOOK
from playwright.sync_api import expect
from typer.testing import CliRunner
from website.pages import dead_links, read_site

import tokenbook as tb
from tokenbook.cli import app
from tokenbook.course import notebooks
from tokenbook.course.copying import course_folder
from tokenbook.course.site import build_site, lite

LESSON, EXERCISES = "notebooks/04_training_bpe.ipynb", "exercises/04_training_bpe.ipynb"
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
ENDLESS = "while True: pass"
ANSWER = (
    "from collections import Counter; "
    "return dict(Counter(pair for word in words for pair in zip(word, word[1:])))"
)


def opened(page, path):
    page.wait_for_function(f"{NOTEBOOK}?.context?.isReady && {NOTEBOOK}.context.path === '{path}'")
    page.locator("#jupyterlite-loading-indicator").wait_for(state="hidden")
    page.add_style_tag(content="* { animation: none !important }")  # with no GPU, spinners are slow
    return page.locator(".jp-NotebookPanel:visible")


def go_to(page, host, path):
    page.goto(f"{host.url}run/lab/index.html?path={path}")
    return opened(page, path)


def kernel_ready(page):
    """Until then JupyterLab does not run a cell, and says that the kernel is initializing."""
    page.wait_for_function(f"{NOTEBOOK}.sessionContext.kernelDisplayStatus === 'idle'")


def saved(page):
    page.wait_for_timeout(1000)  # a pause, at which it is saved
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")


def write(page, notebook, old, new):
    """Replace the line that holds `old`, as a student would."""
    notebook.locator(".cm-line", has_text=old).first.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.insert_text(new)


def download(page, path):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download my work").click()
    started.value.save_as(path)
    with zipfile.ZipFile(path) as packed:
        return {name.removeprefix("my-course/"): packed.read(name) for name in packed.namelist()}


def bring_back(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Bring work back").click()
    chooser.value.set_files(path)
    said = page.locator(".jp-Dialog").inner_text()
    page.locator(".jp-Dialog-footer button").last.click()
    return said


def graded(folder):
    """The marks of the one student in `folder`/class."""
    result = CliRunner().invoke(app, ["grade", f"{folder}/class", "-o", f"{folder}/marks.csv"])
    assert result.exit_code == 0, result.output
    (row,) = csv.DictReader((folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
    return row


def asked_for(host, part):
    return [path.rpartition("/")[2] for path, _ in host.log if part in path]


def expect_ids(page, name, text):
    ids = str(tb.load(name).encode(text))
    expect(page.locator(".tb-id-lists p", has_text=name).locator("code")).to_have_text(ids)


def test_from_a_link_to_a_grade(computer, host, tmp_path):
    page = computer()
    page.goto(host.url)
    page.locator(".sidebar").get_by_role("link", name="Playground").click()
    page.get_by_label("Your text").fill("Grüße, мир")
    expect_ids(page, "gpt-5", "Grüße, мир")

    page.locator(".sidebar").get_by_role("link", name="4. Training BPE").click()
    page.get_by_role("link", name="Run this lesson").click()
    lesson = opened(page, LESSON)
    lesson.get_by_role("button", name="Run the lesson").click()
    cells = notebooks.read(host.folder / "run/files" / LESSON)["cells"]
    for number in range(sum("> **Predict.**" in cell["source"] for cell in cells)):
        kernel_ready(page)
        lesson.get_by_role("button", name="Go there").click()
        lesson.locator(".tb-prediction input:visible").fill(f"guess {number}")
        page.keyboard.press("Enter")
    page.evaluate(f"tokenbook.memoryOf({NOTEBOOK}.node).goTo({_place(cells, 'merge_lab(')})")
    lesson.get_by_label("Your corpus").fill("zebra zebra zebu")
    expect(lesson.locator(".tb-live .tb-transport output")).to_have_text("0 of 7 merges")
    page.evaluate(f"tokenbook.memoryOf({NOTEBOOK}.node).goTo({_place(cells, 'views.quiz(')})")
    expect(lesson.locator(".tb-quiz .tb-right")).to_have_count(5)
    for option in lesson.locator(".tb-quiz .tb-right summary").all():
        option.click()
    expect(lesson.locator(".tb-banner")).to_contain_text("5 of 5")

    lesson.get_by_role("link", name="the exercises for this lesson").click()
    exercises = opened(page, EXERCISES)
    verdict = exercises.locator(".jp-OutputArea").first
    for old, new, shown in (("NotImplementedError", ENDLESS, "loop"), (ENDLESS, ANSWER, "✓")):
        write(page, exercises, old, new)
        kernel_ready(page)
        page.keyboard.press("Control+Enter")
        expect(verdict).to_contain_text(shown)
    assert page.evaluate("[...jupyterapp.serviceManager.sessions.running()].length") == 2
    saved(page)

    page = computer()  # on another day
    expect(go_to(page, host, EXERCISES).locator(".jp-OutputArea").first).to_contain_text("✓")
    work = download(page, tmp_path / "Ana.zip")
    assert b"guess 0" in work[LESSON]
    assert any(b"zebu" in work[name] for name in work if ".tokenbook-views" in name)

    (tmp_path / "class").mkdir()
    (tmp_path / "Ana.zip").rename(tmp_path / "class" / "Ana.zip")
    row = graded(tmp_path)
    assert (row["student"], float(row["04_pair_counts"]), float(row["total"])) == ("Ana", 1, 1)


def _place(cells, code):
    return next(at for at, cell in enumerate(cells) if code in cell["source"])


def test_work_outlasts_a_new_edition_and_moves_to_another_computer(computer, host, tmp_path):
    page = computer()
    go_to(page, host, LESSON)
    page.evaluate(f"tokenbook.memoryOf({NOTEBOOK}.node).write({{predictions: {{q: 'seven'}}}})")
    saved(page)
    write(page, go_to(page, host, EXERCISES), "NotImplementedError", "pass  # дома")
    saved(page)
    for path in (host.folder / "run/files" / name for name in (LESSON, EXERCISES)):
        notebook = notebooks.read(path)
        notebook["cells"][0]["source"] += " Corrigé 🙂"
        notebooks.write(path, lite._stamped(notebook))
    for _ in range(2):  # it is offered once
        page.reload()
        opened(page, EXERCISES)
    work = {name: text.decode() for name, text in download(page, tmp_path / "work.zip").items()}
    newer = EXERCISES.replace(".ipynb", "-updated.ipynb")
    assert sorted(work) == sorted([LESSON, EXERCISES, newer])
    assert "Corrigé" in work[LESSON] and "seven" in work[LESSON] and "Corrigé" in work[newer]
    assert "дома" in work[EXERCISES] and "Corrigé" not in work[EXERCISES]

    page = computer("school")
    exercises = go_to(page, host, EXERCISES)
    (tmp_path / "essay.zip").write_text("not a zip")
    assert "essay.zip" in bring_back(page, tmp_path / "essay.zip")
    bring_back(page, tmp_path / "work.zip")
    write(page, exercises, "дома", "pass  # at school")
    for _ in range(2):
        bring_back(page, tmp_path / "work.zip")
    both = download(page, tmp_path / "both.zip")
    (beside,) = set(both) - set(work)
    assert "дома".encode() in both[beside] and b"at school" in both[EXERCISES]
    assert json.loads(both[LESSON])["metadata"]["tokenbook_answers"]["predictions"]["q"] == "seven"


def test_work_in_each_edition_outlasts_a_site_without_it_and_is_graded(computer, host, tmp_path):
    page = computer()
    for folder, answer in (("de/", "pass  # zuerst"), ("ru/", ANSWER)):
        write(page, go_to(page, host, folder + EXERCISES), "NotImplementedError", answer)
        saved(page)
    expect(page.locator(".jp-toast-message")).to_contain_text(f"de/{EXERCISES}")
    expect(page.locator("#tb-work span")).to_have_text(re.compile("[а-я]"))
    expect(page.locator("#tb-work a")).to_have_attribute("href", f"{host.url}ru/index.html")

    build_site(course_folder(), host.folder, languages=["en"])
    page = computer()
    page.route("**/*", lambda route: route.continue_())  # this turns the browser's cache off
    expect(go_to(page, host, f"de/{EXERCISES}")).to_contain_text("zuerst")
    (tmp_path / "class").mkdir()
    work = download(page, tmp_path / "class" / "Ana.zip")
    assert sorted(work) == [f"de/{EXERCISES}", f"ru/{EXERCISES}"]
    row = graded(tmp_path)
    assert (row["student"], float(row["04_pair_counts"]), float(row["total"])) == ("Ana", 1, 1)

    page = computer("school")
    index = go_to(page, host, notebooks.INDEX)
    expect(index.locator(".tb-banner")).to_contain_text("Next: 1. From text to numbers")
    assert f"de/{EXERCISES}, ru/{EXERCISES}" in bring_back(page, tmp_path / "class" / "Ana.zip")


def test_every_edition_fits_a_phone_and_has_no_dead_link(computer, host):
    page, site, too_wide = computer(**PHONE), read_site(host.folder), []
    assert not dead_links(site, host.folder)
    for name in (name for name in site if site[name].html["lang"] != "en"):
        page.goto(host.url + name)
        page.evaluate("tokenbook.memoryOf().write({whole: true})")
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["viewport"]["width"]:
            too_wide.append(name)
    assert not too_wide


def test_the_merge_lab_speaks_the_language_of_its_page(computer, host):
    page = computer(**PHONE)
    page.goto(f"{host.url}ru/merge-lab.html#text=zebra+zebra")
    expect(page.locator("tb-form .tb-transport output")).to_have_text(re.compile(r"\b0 [а-я]+ 5\b"))
    assert asked_for(host, "babel") and not asked_for(host, "tokenbook_de")
    page.get_by_role("link", name="English", exact=True).tap()
    expect(page.locator("tb-form .tb-transport output")).to_have_text("0 of 5 merges")


def test_a_phone_types_and_shares_and_the_text_reaches_no_server(computer, host):
    page, text = computer(**PHONE), "<b>secret</b> & $x$ #1+1\nمرحبا"
    page.goto(f"{host.url}playground.html")
    page.get_by_label("Your text").fill(text)
    expect_ids(page, "gpt2", text)
    assert not asked_for(host, "numpy") + asked_for(host, "ipython") + asked_for(host, "t5")
    assert not asked_for(host, "babel") + asked_for(host, "tokenbook_")
    page.get_by_text("Tokenizers and settings").tap()
    page.get_by_label("t5", exact=True).tap()
    expect_ids(page, "t5", text)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    link = page.locator(".share").evaluate("link => link.href")

    page = computer("a student's")
    page.goto(link)
    expect(page.locator("textarea")).to_have_value(text)
    expect_ids(page, "t5", text)
    page.get_by_label("smollm2", exact=True).check()
    page.get_by_label("Send as a chat").check()
    expect(page.locator(".picture")).to_contain_text("<|im_start|>")
    assert not asked_for(host, "secret")


def test_the_merge_lab_trains_in_its_lesson_and_recovers_from_a_lost_connection(computer, host):
    page = computer(**PHONE)
    page.goto(f"{host.url}04_training_bpe.html")
    page.get_by_role("button", name="Show the whole lesson").first.click()
    assert not asked_for(host, "python/")
    (host.folder / "python").rename(host.folder / "away")
    page.get_by_label("Your corpus").fill("zebra")
    expect(page.locator("tb-form > [role=status]")).to_contain_text("connection")
    (host.folder / "away").rename(host.folder / "python")
    page.get_by_label("Your corpus").fill("zebra zebra")
    expect(page.locator("tb-form .tb-transport output")).to_have_text("0 of 5 merges")
    assert page.locator(".share").evaluate("link => link.pathname").endswith("merge-lab.html")


def test_a_worked_example_leads_to_its_live_view(computer, host):
    page = computer()
    page.goto(f"{host.url}03_bytes.html")
    page.get_by_role("button", name="Show the whole lesson").first.click()
    page.locator(".tb-example em a").last.click()
    opened(page, "notebooks/03_bytes.ipynb")
    expect(page.locator(".jp-Cell.jp-mod-active .tb-live")).to_be_in_viewport()
