"""The parts that every view is made of, in a real browser."""

import pytest
from playwright.sync_api import expect

from tokenbook import views
from tokenbook.locale import _, using
from tokenbook.pipeline.tokens import Token
from tokenbook.views.kit.chips import linked
from tokenbook.views.kit.html import join

FRAMES = [(f"Caption {n}", views.chips(str(n))) for n in range(4)]
IMPORTS = "from tokenbook import views\n"


def test_a_stepper_answers_to_mouse_and_keyboard(show):
    page = show(join([views.stepper(FRAMES, "First"), views.stepper(FRAMES, "Second")]))
    player = page.get_by_role("group", name="First")
    caption = player.locator(".tb-caption:visible")
    expect(caption).to_have_text("Caption 0")
    player.get_by_label("Step forward").click()
    expect(caption).to_have_text("Caption 1")
    for key, number in [("End", 3), ("ArrowRight", 3), ("ArrowLeft", 2), ("Home", 0)]:
        page.keyboard.press(key)
        expect(caption).to_have_text(f"Caption {number}")
    player.get_by_label("Position").fill("2")
    expect(page.locator(".tb-caption:visible")).to_have_text(["Caption 2", "Caption 0"])


def test_a_stepper_plays_pauses_and_stops_at_the_end(show):
    page = show(views.stepper(FRAMES))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    caption = page.locator(".tb-caption:visible")
    page.locator("tb-stepper").press(" ")
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(10_000)
    expect(caption).to_have_text("Caption 1")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(200)
    expect(caption).to_have_text("Caption 3")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_stepper_speaks_german(show):
    with using("de"):
        page, forward = show(views.stepper(FRAMES)), _("Step forward")
    assert forward != "Step forward"
    page.get_by_label(forward, exact=True).click()
    expect(page.locator(".tb-caption:visible")).to_have_text("Caption 1")
    expect(page.locator("option").first).to_have_text("0,5×")


def test_a_stepper_and_a_quiz_can_be_read_without_javascript(show):
    page = show(join([views.stepper(FRAMES), views.quiz(1)]), java_script_enabled=False)
    page.get_by_text("Show the other 3 steps").click()
    expect(page.locator(".tb-caption:visible")).to_have_count(4)
    verdicts = page.locator(".tb-quiz details p:visible")
    expect(verdicts).to_have_count(0)
    page.locator(".tb-right summary").first.press("Enter")
    expect(verdicts).to_contain_text("Right.")


def test_pointing_lights_the_same_characters_in_other_rows(show):
    words = [Token(0, "ab", (0, 2)), Token(1, "c", (2, 3))]
    letters = [Token(n, letter, (n, n + 1)) for n, letter in enumerate("abc")]
    page = show(linked(views.chips(words), views.chips(letters)))
    page.get_by_text("ab").hover()
    expect(page.locator(".tb-pointed")).to_have_text(["ab", "a", "b"])


def test_nothing_overflows_a_phone(show):
    view = join([views.chips(["x" * 150]), views.table([["wide"] * 30]), views.stepper(FRAMES)])
    page = show(view, viewport={"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_chip_colour_has_enough_contrast(show, scheme):
    page = show(views.chips("abcdef"), color_scheme=scheme)
    ratios = page.locator(".tb-chip").evaluate_all(
        """chips => chips.map(chip => {
          const pen = document.createElement("canvas").getContext("2d");
          const light = colour => {
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
            const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => (v / 255) ** 2.2);
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
          };
          const style = getComputedStyle(chip);
          return light(style.backgroundColor) / light(style.color);
        })"""
    )
    assert len(set(ratios)) == 6
    assert all(ratio > 7 if scheme == "light" else ratio < 1 / 7 for ratio in ratios)


def test_mathjax_and_markup_leave_a_readers_text_alone(lab):
    page = lab.run_cells(
        IMPORTS + "views.table([['$x$ and <b>y</b>']])",
        "from IPython.display import HTML\nHTML('$z$')",
    )
    expect(page.locator("mjx-container")).to_have_count(1)
    expect(page.locator(".tb td")).to_have_text("$x$ and <b>y</b>")


def test_a_player_that_appears_later_in_a_live_view_works_from_the_keyboard(lab):
    page = lab.run_cells(
        IMPORTS + "def show(text): return views.stepper((letter, None) for letter in text)\n"
        "views.live(show, text=views.text_box(''))"
    )
    page.get_by_label("Your text").fill("xyz")
    page.get_by_label("Step forward").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tb-caption:visible")).to_have_text("z")
    page.keyboard.press("Home")
    expect(page.locator(".tb-caption:visible")).to_have_text("x")


def test_typing_while_the_kernel_is_busy_queues_no_stale_work(lab):
    page = lab.run_cells(
        IMPORTS + "import os, time\n"
        "drawn = []\n"
        "def show(text):\n"
        "    while text and not os.path.exists('typed'): time.sleep(0.05)\n"
        "    drawn.append(text)\n"
        "    return views.table([[repr(drawn)]])\n"
        "views.live(show, text=views.text_box(''))"
    )
    page.get_by_label("Your text").press_sequentially("abcdefgh")
    (lab.root / "typed").touch()
    expect(page.locator(".tb td")).to_have_text("['', 'a', 'abcdefgh']")


def test_every_kind_of_control_has_a_name_and_works_from_the_keyboard(lab):
    page = lab.run_cells(
        IMPORTS + "views.live(lambda **values: views.table([values]),"
        " size=views.slider('Size', [1, 2]), ids=views.checkbox('Ids'),"
        " method=views.choice('Method', ['a', 'b']))"
    )
    page.get_by_role("slider", name="Size").press("ArrowRight")
    page.get_by_role("checkbox", name="Ids").press(" ")
    page.get_by_role("combobox", name="Method").press("ArrowDown")
    expect(page.locator(".tb td")).to_have_text(["2", "yes", "b"])
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "2")


def test_a_player_keeps_the_arrow_keys_but_not_shift_enter(lab):
    page = lab.run_cells(IMPORTS + "views.stepper([('a', None), ('b', None)])", "'next'")
    page.get_by_label("Speed").press("ArrowDown")
    expect(page.get_by_label("Speed")).to_have_value("2")
    page.locator(".tb-caption:visible").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tb-caption:visible")).to_have_text("b")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[3]:")


def test_an_x_typed_at_a_quiz_a_hint_or_a_control_does_not_cut_the_cell(lab):
    page = lab.run_cells(
        IMPORTS + "views.quiz(1)",
        "from tokenbook.practice import check\ncheck('01_decode', lambda ids, vocabulary: '')",
        "views.stepper([('a', None), ('b', None)])",
        "views.live(lambda on: views.chips(str(on)), on=views.checkbox('On'))",
    )
    for control in (".tb-quiz summary", ".tb-check summary", "tb-stepper button", ".tb-live input"):
        page.locator(control).first.click()
        page.keyboard.press("x")
    expect(page.locator(".tb-live .tb-chips")).to_have_text("T r u e")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(4)


def test_the_old_picture_fades_but_stays_while_the_new_one_is_slow(lab, tmp_path):
    gate = tmp_path / "gate"
    page = lab.run_cells(
        "import os, time\n"
        "from tokenbook import views\n"
        "def slow(text):\n"
        f"    while text == 'new' and not os.path.exists({str(gate)!r}): time.sleep(0.05)\n"
        "    return views.chips([text])\n"
        "views.live(slow, text=views.text_box('old'))"
    )
    output = page.locator(".tb-output")
    old = output.locator(".tb-chip").element_handle()
    page.get_by_label("Your text").fill("new")
    expect(output).to_have_css("opacity", "0.3", timeout=60_000)
    assert old.evaluate("chip => chip.isConnected")
    gate.touch()
    expect(output).to_have_text("new", timeout=60_000)
    expect(output).to_have_css("opacity", "1")


def test_a_live_stepper_makes_room_for_its_frames_once_it_is_seen(lab):
    page = lab.run_cells(
        f"{IMPORTS}from tokenbook.views.kit.html import join, tag\n"
        "def block(height): return tag('div', style=f'height:{height}px')\n"
        "def draw(text):\n"
        "    return join([block(3000), views.stepper([(text, block(10)), (text, block(400))])])\n"
        "views.live(draw, text=views.text_box('old'))"
    )
    current, tall = page.locator(".tb-output .tb-frame").all()
    page.get_by_label("Your text").fill("new")
    expect(current).to_have_text("new", timeout=60_000)
    expect(tall).to_have_css("display", "none")
    current.scroll_into_view_if_needed()
    expect(tall).to_have_css("display", "block")
    assert current.bounding_box()["height"] > 400
