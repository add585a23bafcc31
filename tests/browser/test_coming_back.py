"""Two sittings in JupyterLab, with a restart of the server between them."""

import json
import re

from browser.harness import IDLE, NOTEBOOK, show_whole
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tokenbook import locale, views
from tokenbook.course import notebooks
from tokenbook.course.copying import copy_course
from tokenbook.course.site import layout
from tokenbook.locale import _
from tokenbook.views.kit.html import Html

LESSON, EXERCISES = (f"{kind}/01_text_to_numbers.ipynb" for kind in ("notebooks", "exercises"))
HALF_RUN = "notebooks/02_words_and_characters.ipynb"
TEXT = "my own zebra text"


def save(page):
    page.evaluate(f"{NOTEBOOK}.context.save()")


def predict_and_stop_halfway(page):
    expect(page.locator(".tb-banner button")).to_be_visible()
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    answer = page.locator(".tb-prediction input:visible")
    for _press in range(6):  # as far as Shift+Enter leads
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell-and-select-next')")
    expect(answer).to_be_focused()
    expect(page.locator(".tb-result-held .jp-OutputArea-output")).to_be_hidden()
    page.keyboard.type("six <b>x</b>\n")
    reveal = page.locator(".jp-Cell:has(.tb-prediction) + .jp-CodeCell").first
    expect(reveal.locator(".jp-OutputArea-output").first).to_be_visible()
    save(page)


def run_all_type_and_take_the_quiz(lab, page):
    lab.run_all(lab.turn_to(page, LESSON))
    expect(page.locator(".tb-prediction input:visible")).to_be_focused()
    expect(page.locator(".jp-OutputArea-output:visible")).to_have_count(1)
    page.locator(".tb-prediction small button:visible").press("Enter")
    page.locator(".tb-live textarea").first.fill(TEXT)
    expect(page.locator(".tb-output").first).to_contain_text("z")
    expect(page.locator(".tb-reset").first).to_be_visible()
    page.evaluate("jupyterapp.commands.commandExecuted.connect((_, {id}) => window[id] = true)")
    page.keyboard.press("ControlOrMeta+s")
    page.wait_for_function("window['docmanager:save']")
    page.locator(".tb-wrong summary").first.click()
    for option in page.locator(".tb-right summary").all():
        option.click()
    expect(page.locator(".tb-banner")).to_contain_text("✓")
    save(page)


def answer_an_exercise(lab, page):
    exercises = notebooks.read(lab.root / EXERCISES)
    cell = next(cell for cell in exercises["cells"] if "def decode" in cell["source"])
    answer = "return ' '.join({i: p for p, i in vocabulary.items()}[i] for i in ids)"
    cell["source"] = re.sub("raise .*", answer, cell["source"])
    notebooks.write(lab.root / EXERCISES, exercises)
    lab.run_all(show_whole(lab.turn_to(page, EXERCISES)))
    expect(page.get_by_role("tab", name="Exercises: 01_text")).to_be_visible()
    save(page)


def test_a_second_sitting_goes_on_from_the_first(lab):
    page = lab.open_saved(HALF_RUN)
    predict_and_stop_halfway(page)
    run_all_type_and_take_the_quiz(lab, page)
    answer_an_exercise(lab, page)
    lab.restart()

    page = lab.open_saved(notebooks.INDEX, color_scheme="dark")
    marks = page.locator(".tb-progress")
    expect(marks.nth(0)).to_contain_text(re.compile(r"✓.* 4 of 5"))
    expect(marks.nth(1)).to_contain_text(re.compile(r"^1 of \d"))
    expect(marks.nth(2)).to_contain_text("“")
    page.locator(".tb-banner button").click()
    expect(page.locator(".tb-prediction bdi")).to_have_text("six <b>x</b>")
    page.locator(".tb-banner:visible button").click()
    expect(page.locator(".jp-mod-active.jp-CodeCell:visible .jp-InputPrompt")).to_have_text(
        re.compile(r"\[\d+\]")
    )

    lab.turn_to(page, LESSON)
    asleep = page.locator(".tb-asleep")
    expect(page.locator(".tb-asleep + .tb").first).to_contain_text(TEXT)
    expect(page.locator(".tb-quiz details[open]")).to_have_count(6)
    expect(page.get_by_text("model not found")).to_have_count(0)
    asleep.get_by_role("button").first.click()
    box = page.locator(".tb-live textarea").first
    expect(box).to_have_value(TEXT)

    box.fill("after waking")
    expect(page.locator(".tb-output").first).to_contain_text("w")
    page.wait_for_function(IDLE)
    save(page)
    page.reload()  # the kernel lives on, and so does the view
    page.locator(".tb-reset").first.click()
    expect(box).not_to_have_value("after waking")
    page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(asleep.first).to_be_visible()
    expect(box).to_have_count(0)


def test_answers_are_kept_by_their_english_in_a_translated_copy(lab):
    lesson = notebooks.read(lab.root / LESSON)
    first, *later = re.findall(
        r"> \*\*Predict\.\*\* (.*)", "\n".join(c["source"] for c in lesson["cells"])
    )
    lesson["metadata"][notebooks.ANSWERS] = {"predictions": {first: "seven"}}
    notebooks.write(lab.root / LESSON, lesson)
    copy_course(lab.root, language="ru")
    page = lab.run_all(lab.open_saved(LESSON))
    expect(page.locator(".tb-prediction bdi")).to_have_text("seven")
    for _question in later:
        # A gloss stays in view with its code. The results and all other prose are held back.
        expect(page.locator(".tb-result-held .jp-OutputArea-output:visible")).to_have_count(0)
        expect(page.locator(".tb-held").first.locator("small > code")).to_have_count(0)
        expect(page.locator(".tb-prediction label:visible")).to_have_text(
            russian("Your prediction")
        )
        page.locator(".tb-prediction input:visible").fill("8")
        page.keyboard.press("Enter")
    for option in page.locator(".tb-right summary").all():
        option.click()
    done = "✓ Lesson done: {right} of {total} quiz answers right at the first try."
    expect(page.locator(".tb-banner")).to_have_text(russian(done, right=5, total=5))
    save(page)
    answers = notebooks.read(lab.root / LESSON)["metadata"][notebooks.ANSWERS]
    assert answers["predictions"] == {first: "seven"} | dict.fromkeys(later, "8")
    quiz = BeautifulSoup(views.quiz(1).markup, "html.parser")("section")
    assert answers["quiz"] == {q.p.text: [q.select_one(".tb-right summary").text] for q in quiz}

    lab.turn_to(page, notebooks.INDEX)
    mark = russian("✓ done · quiz {right} of {total}", right=5, total=5)
    expect(page.locator(".tb-progress.tb-done")).to_have_text(mark)


def russian(message, **values):
    with locale.using("ru"):
        translated = _(message, **values)
    assert re.search("[а-я]", translated)
    return translated


def test_predictions_work_where_only_the_cells_on_screen_exist(lab):
    """This is the default of JupyterLab before 4.5."""
    settings = lab.scratch / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps({"windowingMode": "full"}), encoding="utf-8")
    try:
        page = lab.run_all(lab.open_saved(LESSON))
    finally:
        settings.unlink()
    expect(page.locator(".tb-prediction input:visible")).to_be_focused()
    page.evaluate(f"{NOTEBOOK}.content.activeCell.node.focus()")  # as JupyterLab may, a little late
    page.keyboard.type("7\n")
    expect(page.locator(".jp-Cell:has(bdi) + .jp-CodeCell .tb-chips")).to_be_visible()
    page.locator(".tb-banner button").click()
    expect(page.locator(".tb-prediction input:visible")).to_be_focused()


def test_a_number_typed_beside_a_slider_is_the_one_in_use(lab):
    page = lab.run_cells(
        "from tokenbook import views\n"
        "views.live(lambda n: views.table([[str(n)]]),"
        " n=views.slider('Size', [100, 300, 2000], 300, between=True))"
    )
    box = page.get_by_role("textbox", name="Size")
    for typed, used in [("2000", 2000), ("1.250", 1250), ("many", 1250), ("5", 100)]:
        box.fill(typed)
        box.press("Enter")
        expect(page.locator(".tb td")).to_have_text(str(used))
        expect(box).to_have_value(f"{used:,}")


def test_the_websites_scripts_keep_quiz_answers(show):
    quiz = Html(views.quiz(1).markup, layout.ASSETS)
    page = show(quiz)
    # As from a server: no standard says what a browser keeps for a file's address.
    page.route("**/*", lambda route: route.fulfill(body=quiz.page(), content_type="text/html"))
    page.goto("http://localhost/quiz.html")
    page.locator(".tb-right summary").first.click()
    page.wait_for_function("localStorage.length", polling=50)
    page.reload()
    expect(page.locator(".tb-right[open]")).to_have_count(1)
    expect(page.locator(".tb-wrong[open]")).to_have_count(0)
