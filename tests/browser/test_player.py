"""The merge player in a real browser: on a page of its own, and in JupyterLab."""

import random
import re

import pytest
from facts import facts
from playwright.sync_api import expect

import tokenbook as tb
from tokenbook import corpora, locale, views
from tokenbook.views.kit.html import join
from tokenbook.views.player import merge_comparison
from tokenbook.views.player.presets import PRESETS

COUNTS = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
TOY = " ".join(word for word, count in COUNTS.items() for _ in range(count))
DNA = "".join(random.Random(0).choices("ACGT", k=3000))
LESSON = "notebooks/04_training_bpe.ipynb"
SLOW = 60_000  # milliseconds; nothing here is a test of speed


class Player:
    def __init__(self, page, element=None):
        self.page, self.element = page, element or page.locator("tb-player")
        self.find = self.element.locator
        self.says, self.readout = self.find(".bp-says"), self.find(".tb-transport output")

    def press(self, *keys):
        self.element.focus()
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.element.get_by_role("button", name=name, exact=True).click()

    def chips(self, within=".bp-stage"):
        # A chip's own text, without the rank or id under it.
        return self.find(f"{within} .tb-chip").evaluate_all(
            """chips => chips.map(chip => [...chip.childNodes]
                .filter(node => !node.matches?.("sub, small"))
                .map(node => node.textContent).join(""))"""
        )

    def chips_while_scrolling(self):
        """Every token of a long text, though only a part of it is drawn at a time."""
        return self.find(".bp-block").evaluate_all(
            """async blocks => {
                const chips = [];
                for (const block of blocks) {
                    do {
                        block.scrollIntoView({ block: "nearest" });
                        await new Promise(requestAnimationFrame);
                    } while (!block.firstChild);
                    chips.push(...[...block.querySelectorAll(".tb-chip")].map(c => c.textContent));
                }
                return chips;
            }"""
        )

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.find(selector).all_text_contents()]


def spelling(tok, text):
    return [tb.spell(token.piece) for token in tok.tokenize(text)]


def trained(text, merges, method="char-bpe"):
    return tb.train_with_steps(text, method, merges=merges)[0]


@pytest.fixture
def toy(show):
    return Player(show(views.merge_player(TOY, 15)))


def test_a_merge_plays_in_four_phases(toy):
    assert toy.texts(".bp-bars b") == ["9", "9", "9", "8", "7", "7", "6", "6"]
    toy.click("Step forward")
    expect(toy.says).to_contain_text(facts("tie", 3, 9, "first", "es"))
    assert toy.texts(".bp-pair") == ["es"] * 9
    assert toy.texts(".bp-track em")[:4] == ["wins the tie", "tied", "tied", ""]

    toy.click("Step forward")
    expect(toy.find(".bp-pair").first).to_have_css("column-gap", "0px", timeout=SLOW)
    assert toy.texts(".bp-list .bp-row") == []

    toy.click("Step forward")
    expect(toy.says).to_contain_text(facts("es", 12, 9))
    assert toy.chips() == spelling(trained(TOY, 1), TOY)
    assert toy.chips(".bp-list") == ["e", "s", "es"]
    expect(toy.find(".bp-chart p")).to_contain_text(facts(86, 13))


def test_keys_and_the_slider_reach_the_same_states_from_either_side(toy):
    for keys, done in [
        (["End"], 15),
        (["Shift+ArrowLeft"] * 3, 12),
        (["ArrowLeft", "PageUp"], 11),
        (["Home", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "PageDown"], 2),
    ]:
        toy.press(*keys)
        expect(toy.readout).to_have_text(f"{done} of 15 merges")
        assert toy.chips() == spelling(trained(TOY, done), TOY)
    toy.element.get_by_label("Position").fill("28")
    assert toy.chips() == spelling(trained(TOY, 7), TOY)
    toy.find('.bp-list [data-step="4"]').click()
    assert toy.texts(".bp-pair") == ["low"] * 7


def test_it_plays_to_the_end_at_the_chosen_speed(show):
    player = Player(show(views.merge_player(TOY, 3)))
    player.press("+", "+", "+", "+", "-", "+", " ")
    expect(player.element.get_by_label("Speed")).to_have_value("8")
    expect(player.says).to_contain_text("3 merges", timeout=SLOW)
    expect(player.find(".tb-play")).to_have_text("Play")


def test_pointing_at_a_token_shows_its_id_bytes_and_tree(toy):
    toy.press(*["Shift+ArrowRight"] * 5)
    toy.find(".bp-stage .tb-chip", has_text="est␣").first.hover()
    assert toy.texts(".bp-inspector header p") == ["id 14 · bytes 65 73 74 20"]
    assert toy.chips(".bp-tree") == ["est␣", "est", "es", "e", "s", "t", "␣"]
    assert toy.texts(".bp-tree small") == ["2", "1", "0"]
    toy.press("ArrowUp")
    assert toy.chips(".bp-tree") == ["w"]


def test_pointing_at_a_bar_underlines_its_pair(toy):
    toy.find(".bp-bars .bp-row", has_text="we").hover()
    assert toy.texts(".bp-underlined") == ["w", "e"] * 8


def test_predict_mode_hides_the_counts_and_keeps_score(toy):
    toy.element.get_by_label("Speed").select_option("8")
    toy.click("Predict")
    options, score = toy.find(".bp-bars button"), toy.find(".bp-score")
    assert toy.texts(".bp-bars b") == []
    options.filter(has_text="st").click()  # it loses the tie, but no count could have told
    expect(score).to_have_text("Score: 1 of 1")

    expect(options.filter(has_text="est")).to_be_visible(timeout=SLOW)  # it waits for an answer
    expect(toy.find(".tb-play")).to_have_text("Play")
    toy.page.keyboard.press(options.filter(has_text="lo").locator("small").inner_text())
    expect(score).to_have_text("Score: 1 of 2")
    toy.element.get_by_label("Position").fill("5")
    expect(toy.says).to_contain_text(facts("✗", "lo", 7))
    toy.press("ArrowLeft")  # an answer that has been seen cannot be given again
    expect(options).to_have_count(0)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_reduced_motion(show, motion, moves):
    player = Player(show(views.merge_player(TOY, 15), reduced_motion=motion))
    moving = player.element.evaluate(
        """player => [1, 2, 3, 4].map(() => {
            player.querySelector("[aria-label='Step forward']").click();
            return document.getAnimations().length > 0;
        })"""
    )
    assert moving[1:] == [moves] * 3
    assert player.chips() == spelling(trained(TOY, 1), TOY)


def test_a_long_text_scrolls_to_a_rare_pair(show):
    text = "\n".join(["a b c d e f g h"] * 100 + ["zz zz"])
    player = Player(show(views.merge_player(text, 20, by="byte")))
    assert "z" not in player.chips()
    player.element.get_by_label("Position").fill(str(4 * 7 + 1))
    expect(player.find(".bp-pair", has_text="zz").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("text", "merges"), [(DNA, 60), ("abc" * 700, 5)], ids=["DNA", "repetition"]
)
def test_a_huge_word_is_drawn_in_parts_and_loses_no_token(show, text, merges):
    player = Player(show(views.merge_player(text, merges, by="byte")))
    assert len(player.chips()) < len(text) / 2
    for done in (merges, 1, merges // 2):
        player.element.get_by_label("Position").fill(str(4 * done))
        assert player.chips_while_scrolling() == spelling(trained(text, done, "bpe"), text)


def test_a_pair_may_straddle_two_parts_of_a_huge_word(show):
    text = "z" * 199 + "ab" + "z" * 300
    player = Player(show(views.merge_player(text, 20, by="byte")))
    player.find(".bp-block").nth(1).scroll_into_view_if_needed()
    expect(player.find(".bp-word").nth(1)).to_be_attached()
    player.find(".bp-bars .bp-row", has_text="ab").hover()
    assert player.texts(".bp-underlined") == ["a", "b"]

    _, steps = tb.train_with_steps(text, "bpe", merges=20)
    rank = [step.token for step in steps].index(b"ab")
    player.element.get_by_label("Position").fill(str(4 * rank + 1))
    assert player.texts(".bp-pair") == ["ab"]
    assert "".join(player.chips()).count("b") == 1


def test_a_tree_too_wide_for_its_box_opens_at_the_root(show):
    player = Player(show(views.merge_player("a" * 128, 7, by="byte")))
    player.press("End")
    expect(player.find(".bp-tree .tb-chip").first).to_be_in_viewport()


def test_the_bars_lose_their_tags_on_a_step_back(toy):
    toy.press("ArrowRight", "ArrowLeft")
    assert set(toy.texts(".bp-track em")) == {""}


def test_a_player_far_down_the_page_is_ready_when_it_comes_into_sight(show):
    gap = views.Html('<div style="height:9000px"></div>')
    page = show(join([gap, views.merge_player("low"), gap, views.merge_player(DNA)]))
    short, long = page.locator(".bp-stage").all()
    short.scroll_into_view_if_needed()
    expect(short).to_have_attribute("style", "font-size: 1.6em;")
    long.scroll_into_view_if_needed()
    expect(long.locator(".tb-chip").first).to_be_in_viewport()
    long.evaluate("stage => stage.scrollTop = stage.scrollHeight")
    expect(long.locator(".bp-block").last.locator(".tb-chip").first).to_be_attached()


def test_a_short_text_is_as_large_as_will_fit(show):
    sizes = []
    for text in ("low", f"{TOY} {TOY[:40]}"):
        stage = Player(show(views.merge_player(text))).find(".bp-stage")
        stage.page.screenshot()  # by now it has been drawn
        assert stage.evaluate("stage => stage.scrollHeight <= stage.clientHeight")
        sizes.append(stage.evaluate("stage => parseFloat(stage.style.fontSize)"))
    assert sizes[0] > sizes[1]


@pytest.mark.parametrize(
    "text", ["a", "<b>x</b> <b> $x$ $x$", "الكتاب الكبير", "किताब 👍🏽\n\n中文"]
)
def test_any_text_fits_a_phone(show, text):
    page = show(views.merge_player(text, by="byte"), viewport={"width": 360, "height": 700})
    player = Player(page)
    player.press("End")
    assert player.chips() == spelling(trained(text, 40, "bpe"), text)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_encoding_shows_ranks_then_ids(show):
    tok = trained({"tea": 3, "sea": 3, "red": 3, "are": 2, "bad": 2, "had": 2}, 3, "bpe")
    player = Player(show(views.encoding_player(tok, "read bad")))
    assert player.texts(".bp-rank") == ["1", "0", "2", "2"]
    player.press("ArrowRight")
    expect(player.says).to_contain_text(facts("ea", "rank", 0))
    player.press("End")
    assert player.chips() == ["r", "ea", "d", "␣", "b", "ad"]
    assert player.texts(".bp-stage sub") == [str(id) for id in tok.encode("read bad")]
    assert player.texts(".bp-list .bp-row > :first-child") == ["0 ✓", "1 ✗", "2 ✓"]
    player.press("p")
    expect(player.find(".bp-rank").first).to_be_hidden()
    player.find(".bp-bars button", has_text="ea").click()
    expect(player.find(".bp-score")).to_have_text("Score: 1 of 1")


def test_a_comparison_opens_and_stops_at_the_first_difference(show):
    right = [("e", "s"), ("es", "t"), ("l", "o"), ("lo", "w")]
    player = Player(show(merge_comparison(COUNTS, [*right[:2], ("n", "e"), right[3]], right)))
    expect(player.says).to_contain_text(facts("difference", 2))
    player.press("Home", "+", "+", "+")
    expect(player.says).not_to_contain_text("difference")
    player.click("Play")
    expect(player.says).to_contain_text(facts("difference", 2), timeout=SLOW)
    assert player.texts(".bp-lane:nth-child(1) .bp-pair") == ["ne"]
    assert player.texts(".bp-lane:nth-child(2) .bp-pair") == ["lo", "lo"]


@pytest.mark.parametrize("yours", [None, [], [1], [("e", "s"), ("es", "t")], [("e", "s")]])
def test_a_comparison_plays_whatever_it_is_given(show, yours):
    player = Player(show(merge_comparison(COUNTS, yours, [("e", "s")])))
    ending = player.says.inner_text()
    player.press("Home", *["ArrowRight"] * 8)
    assert player.says.inner_text() == ending


def test_projector_mode_has_large_type(show, toy):
    def size(player):
        return player.says.evaluate("says => parseFloat(getComputedStyle(says).fontSize)")

    normal = size(toy)
    assert size(Player(show(views.merge_player(TOY, large=True)))) >= 1.5 * normal
    toy.page.set_viewport_size({"width": 1920, "height": 1080})
    toy.click("Projector")
    assert size(toy) >= 1.5 * normal
    toy.click("Projector")
    toy.page.wait_for_function("!document.fullscreenElement")
    assert size(toy) == normal


def test_a_large_player_does_not_shrink_on_the_projector(show):
    player = Player(show(views.merge_player(TOY, large=True)))
    size = "player => parseFloat(getComputedStyle(player).fontSize)"
    before = player.element.evaluate(size)
    player.press("f")
    player.page.wait_for_function("document.fullscreenElement")
    assert player.element.evaluate(size) >= before


def test_no_token_of_the_list_or_the_tree_is_cut_off(show):
    player = Player(show(views.merge_player(PRESETS["Russian"], 30, by="byte")))
    fits = """[...document.querySelectorAll(".bp-list .tb-chip, .bp-inspector > div")].every(
        box => box.scrollWidth <= box.clientWidth + 1
            && box.scrollHeight <= box.clientHeight + 2)"""
    player.press("End")
    player.page.wait_for_function(fits)
    player.press("f")
    player.page.wait_for_function(f"document.fullscreenElement && {fits}")
    assert len(player.texts(".bp-list .bp-row")) == 30


def test_the_line_of_each_phase_is_lit_also_in_a_saved_file(toy, tmp_path):
    expect(toy.find(".bp-code")).to_be_hidden()
    toy.click("Code")
    with toy.page.expect_download() as download:
        toy.click("Save")
    download.value.save_as(tmp_path / "saved.html")
    toy.page.goto((tmp_path / "saved.html").as_uri())
    for phase in ("count", "pick", "merge", "add", "count"):
        expect(toy.find(".bp-code [aria-current=true]:visible")).to_contain_text(f"# {phase}")
        toy.page.keyboard.press("ArrowRight")  # with no click first


def test_space_plays_after_a_click_and_letters_work_on_any_layout(toy):
    for name in ("Predict", "Projector"):
        toy.click(name)
        toy.page.keyboard.press(" ")
        expect(toy.element.get_by_role("button", name=name)).to_have_attribute(
            "aria-pressed", "true"
        )
    toy.element.dispatch_event("keydown", {"key": "с", "code": "KeyC"})  # a Cyrillic letter
    expect(toy.find(".bp-code")).to_be_visible()


def test_a_learners_poor_choice_is_not_called_the_most_frequent(show):
    player = Player(show(views.merge_player(TOY, trainer=lambda *_: [(b"w", b"i"), (b"z", b"z")])))
    player.press("ArrowRight")
    expect(player.says).to_contain_text(facts("wi", 3, "es", 9))
    assert "wins" not in player.texts(".bp-track em")
    player.press("End")
    assert player.chips().count("wi") == 3


def test_russian_has_three_plural_forms(show):
    words = {"ab": 21, "cd": 5, "ef": 2, "gh": 1}
    with locale.using("ru"):
        text = "\n".join(word for word, count in words.items() for _ in range(count))
        player = Player(show(views.merge_player(text, 4, by="byte")))
    said = {}
    for count in words.values():
        player.press(*["ArrowRight"] * 3)
        sentence = player.says.inner_text().split(". ")[-1]  # how much shorter the text is
        assert re.findall(r"\d+", sentence) == [str(count)]
        said[count] = re.search(r"токен\w*", sentence)[0]
        player.press("ArrowRight")
    assert said == {1: "токен", 2: "токена", 5: "токенов", 21: "токен"}


def test_a_saved_german_player_keeps_its_words_and_numbers(show, tmp_path):
    with locale.using("de"):
        player = Player(show(views.merge_player("ab\n" * 1000, 1, by="byte")))
        save, heading = locale._("Save"), locale._("Most frequent pairs")
    with player.page.expect_download() as download:
        player.click(save)
    download.value.save_as(tmp_path / "saved.html")
    player.page.goto((tmp_path / "saved.html").as_uri())
    player.press("ArrowRight")
    assert player.page.locator("html").get_attribute("lang") == "de"
    assert player.texts(".bp-bars h6") == [heading] != ["Most frequent pairs"]
    assert player.texts(".bp-bars b") == ["1.000"]
    assert "1.000" in player.says.inner_text()


def test_without_scripts_there_is_a_storyboard(show):
    page = show(views.merge_player(TOY, 15), java_script_enabled=False)
    expect(page.locator("tb-player")).to_contain_text(facts("15 merges", "16 tokens"))
    expect(page.locator("tbody tr").first).to_contain_text("e s → es")


def test_lesson_4_untrusted_shows_storyboards(lab):
    page = lab.open(LESSON)
    expect(page.get_by_text(facts("15 merges", "16 tokens"))).to_be_attached(timeout=SLOW)
    expect(page.get_by_text("After 30 merges")).to_be_attached()
    expect(page.locator(".bp-stage")).to_have_count(0)
    assert '"pieces"' not in page.locator(".jp-Notebook").text_content()


def test_lesson_4_in_jupyterlab(lab, show, tmp_path):
    page = lab.run(LESSON, permissions=["clipboard-read", "clipboard-write"])
    live = page.locator(".tb-live")
    player = Player(page, live.locator("tb-player"))

    # The animation plays.
    player.element.get_by_label("Speed").select_option("8")
    player.click("Play")
    expect(player.find('.bp-list [data-step="1"]')).to_contain_text("ing", timeout=SLOW)
    player.press("End")

    # It retrains on a text of your own, and stays at the end.
    text = "banana bandana <b> $x$ $x$"
    live.get_by_label("Your corpus").fill(text)
    expect(player.find(".bp-stage")).to_contain_text("bandana", timeout=SLOW)
    assert player.chips() == spelling(trained(text, 30), text)
    live.get_by_role("button", name="Russian").click()
    live.get_by_label("Start from each").select_option("byte")
    expect(player.find(".bp-x")).to_contain_text("256", timeout=SLOW)
    expect(player.find(".bp-stage")).to_contain_text("книг", timeout=SLOW)
    player.press("Home")
    assert player.chips()[:2] == ["‹D0›", "‹92›"]

    # After a click, the keys are the player's, and JupyterLab acts on none of them.
    notebook = "jupyterapp.shell.currentWidget.content"
    state = f"[{notebook}.activeCellIndex, {notebook}.widgets.map(cell => cell.model.type)]"
    for each in (player, Player(page, page.locator("tb-player").first)):
        each.find(".bp-says").click()
        before = page.evaluate(state)
        for key in ["Shift+ArrowRight", "ArrowDown", "ArrowUp", "1", "d", "d", "a", "x", "m"]:
            page.keyboard.press(key)
        expect(each.readout).to_contain_text("1 of")
        assert page.evaluate(state) == before

    # The saved file plays on its own.
    with page.expect_download() as download:
        player.click("Save")
    download.value.save_as(tmp_path / "saved.html")
    saved = Player(show(views.Html()))
    saved.page.goto((tmp_path / "saved.html").as_uri())
    saved.press("End")
    player.press("End")
    assert saved.chips() == player.chips()
    expect(saved.find(".bp-panels")).to_have_css("display", "grid")

    # A pasted megabyte is refused, and the player comes back.
    page.bring_to_front()
    live.get_by_label("Your corpus").click()
    page.evaluate("text => navigator.clipboard.writeText(text)", corpora.text("english") * 13)
    page.keyboard.press("ControlOrMeta+v")
    expect(live.get_by_role("alert")).to_contain_text(facts(200_000), timeout=SLOW)
    live.get_by_role("button", name="Emoji").click()
    expect(player.find(".bp-stage")).to_contain_text("😂", timeout=SLOW)
