"""The website in a real browser, straight from its folder, on a laptop and on a phone."""

import json
import shutil

import pytest
from browser.harness import watch_for_errors
from playwright.sync_api import expect

from tokenbook.course.copying import course_folder
from tokenbook.course.site import build_site

LAPTOP, PHONE = 1280, 360


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build_site(
        course_folder(), folder, languages=["en"], running=False
    )  # tests/website/ runs the rest
    return folder


@pytest.fixture
def visit(chromium, site):
    """Opens a page. It must report no error, and ask for nothing but pages of the site."""
    page, errors, requests = chromium.new_page(), [], []
    watch_for_errors(page, errors)
    # Whatever the page's own policy blocks is reported on the console.
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def go(name, width=LAPTOP, whole=False):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((site / name).as_uri())
        if whole:
            page.get_by_role("button", name="Show the whole lesson").click()
        return page

    yield go
    page.close()
    assert not errors
    assert all(url.startswith((site.as_uri(), "data:", "blob:")) for url in requests)


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_every_page_fits_and_every_player_starts(visit, site, width):
    too_wide = []
    sources = sorted(site.glob("source/*.html"))  # these are all alike
    for path in sorted(set(site.rglob("*.html")) - set(sources[3:])):
        page = visit(path, width)
        page.evaluate("tokenbook.memoryOf().write({whole: true})")
        if page.evaluate("document.documentElement.scrollWidth") > width:
            too_wide.append(path.name)
        expect(page.locator(":is(tb-player, tb-stepper):not(:has(.tb-transport))")).to_have_count(0)
        assert "Loading widget" not in page.inner_text("main")
    assert not too_wide


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_players_and_quizzes_work_with_no_kernel(visit, width):
    page = visit("04_training_bpe.html", width, whole=True)
    for player in page.locator("tb-player").all():  # the second is inside a worked example
        player.get_by_role("slider").press("End")
        expect(player.locator(".tb-transport output")).not_to_have_text("0 of 15 merges")
    expect(page.locator("tb-player .tb-transport output").first).to_have_text("15 of 15 merges")
    expect(page.locator(".tb-example")).to_contain_text("A worked example.")

    option = page.locator(".tb-quiz .tb-right").first
    expect(option.get_by_text("Right.")).to_be_hidden()
    option.locator("summary").click()
    expect(option.get_by_text("Right.")).to_be_visible()

    stepper = visit("08_unigram.html", width, whole=True).locator("tb-stepper").first
    stepper.get_by_role("button", name="Play").click()
    expect(stepper.locator(".tb-current")).to_contain_text("Position 1", timeout=15_000)


def test_a_player_saved_from_the_site_still_plays(visit, site):
    page = visit("04_training_bpe.html", whole=True)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").first.click()
    download.value.save_as(site / "saved.htm")
    visit("saved.htm").get_by_role("slider").press("End")
    expect(page.locator(".tb-transport output")).to_have_text("15 of 15 merges")


def test_a_phone_reaches_a_lesson_a_heading_and_the_exercises(visit):
    page = visit("index.html", PHONE)
    contents = page.get_by_role("navigation", name="Contents")
    for name in ("3. Bytes", "Exercises"):
        page.locator(".topbar summary").click()
        contents.get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h2#exercises")).to_be_in_viewport()
    expect(contents).to_be_hidden()
    page.locator("main a[href^=exercises]").first.click()
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).to_have_text("4. Training BPE")


def test_the_page_and_its_code_follow_the_dark_theme(visit):
    page = visit("04_training_bpe.html")
    brightness = "(e, part) => +getComputedStyle(e)[part].match(/\\d+/g)[1]"
    for scheme, dark in (("light", False), ("dark", True)):
        page.emulate_media(color_scheme=scheme)
        paper = page.locator("body").evaluate(brightness, "backgroundColor")
        for text in ("h1", ".code .s2"):
            assert (page.locator(text).first.evaluate(brightness, "color") > paper) == dark


def test_a_result_waits_for_the_prediction_which_is_then_remembered(visit):
    page = visit("01_text_to_numbers.html")
    box = page.locator(".tb-prediction").first
    code, result, explanation = (
        box.locator(f"~ {part}").first for part in (".code", ".output", ".prose")
    )
    box.get_by_role("textbox").press("Enter")  # an empty answer is none
    expect(code).to_be_visible()
    for held in (result, explanation, page.locator(".tb-quiz")):
        expect(held).to_be_hidden()
    page.keyboard.type("<b>7</b>\n")
    expect(box.locator("p")).to_be_focused()
    page.reload()
    expect(box.locator("bdi")).to_have_text("<b>7</b>")
    expect(result).to_be_visible()
    expect(explanation).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(1)
    expect(page.locator(".tb-quiz")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.locator(".tb-quiz")).to_be_visible()


def test_the_switch_keeps_the_lesson_the_place_and_the_answers(chromium, tmp_path):
    (tmp_path / "notebooks").mkdir()
    for name in ("00_index", "01_text_to_numbers"):
        shutil.copy(course_folder() / f"notebooks/{name}.ipynb", tmp_path / "notebooks")
    build_site(tmp_path, tmp_path / "site", languages=["ru"], running=False)
    with chromium.new_page(viewport={"width": PHONE, "height": 800}) as page:
        page.goto((tmp_path / "site/01_text_to_numbers.html").as_uri())
        expect(page.locator("html")).to_have_attribute("lang", "ru")
        page.get_by_role("textbox").fill("семь")
        page.keyboard.press("Enter")
        expect(page.locator(".tb-quiz")).to_be_hidden()
        page.locator(".tb-prediction small button:visible").click()
        page.locator(".tb-right summary").first.click()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE
        page.goto(f"{page.url}#recap")

        page.get_by_role("link", name="English", exact=True).click()
        page.wait_for_url("**/en/01_text_to_numbers.html#recap")
        expect(page.locator("h2:target")).to_have_text("Recap")
        expect(page.locator(".tb-prediction bdi")).to_have_text("семь")
        expect(page.locator(".tb-quiz details[open]")).to_have_class("tb-right")
        # As a site without editions kept them.
        question = page.locator("main blockquote").first.text_content().strip()
        kept = page.evaluate("localStorage[`tokenbook ${location.pathname.replace('/en/', '/')}`]")
        assert json.loads(kept)["predictions"] == {question: "семь"}

        page.goto((tmp_path / "site/search.html").as_uri() + "?q=ТОКЕНИЗАТОР")
        page.locator(".found a[href^='01']").first.click()
        expect(page.locator("main :target")).to_be_in_viewport()


def test_without_javascript_a_lesson_is_whole(chromium, site):
    with chromium.new_page(java_script_enabled=False) as page:
        page.goto((site / "01_text_to_numbers.html").as_uri())
        expect(page.locator(".tb-quiz")).to_be_visible()


def test_a_glossary_link_lands_on_its_term_on_a_phone(visit):
    page = visit("glossary.html", PHONE)
    page.locator("#term-byte-fallback + a").click()
    page.wait_for_url("**/08*")
    expect(page.locator("strong:target")).to_have_text("byte fallback")
    expect(page.locator("strong:target")).to_be_in_viewport()


def test_search_leads_to_the_section_whatever_the_case_or_accents(visit):
    page = visit("exercises/04_training_bpe.html")
    page.get_by_role("searchbox").fill("Byte FALLBACK")
    page.keyboard.press("Enter")
    found = page.locator(".found a")
    expect(found.first).to_have_attribute("href", "glossary.html#term-byte-fallback")
    page.locator(".found a[href^='08']").first.click()
    page.wait_for_url("**/08*")
    expect(page.locator("h2:target, h3:target")).to_be_in_viewport()
    page.go_back()
    for typed, any_found in (("ruckgriff", True), ("ОТКАТ", True), ("<b>(zzz", False)):
        page.locator("main").get_by_role("searchbox").fill(typed)
        assert bool(found.count()) == any_found
