"""What `check` says to answers typed into a notebook: right ones, wrong ones and runaway ones."""

import builtins
import linecache
import re
import sys
import textwrap
from dataclasses import replace

import pytest
from facts import facts

import tokenbook as tb
from tokenbook.practice import catalogue, check, report
from tokenbook.practice.exercise import Given
from tokenbook.practice.lessons import l03_bytes as l03
from tokenbook.practice.lessons import l04_training_bpe as l04
from tokenbook.practice.running import limits
from tokenbook.practice.running.attempt import attempt
from tokenbook.practice.verdict import judge

MERGE = """
def merge_ids(ids, pair, new_id):
    out, i = [], 0
    while i < len(ids):
        if tuple(ids[i : i + 2]) == pair:
            out.append(new_id)
            i += 2
        else:
            out.append(ids[i])
            i += 1
    return out
"""


def typed(source, name):
    """The function called `name`, as if `source` were a notebook's cell."""
    source = textwrap.dedent(source).strip("\n")
    linecache.cache["cell"] = (len(source), None, source.split("\n"), "cell")
    namespace = {"__name__": "__main__", "tb": tb}
    exec(compile(source, "cell", "exec"), namespace)
    return namespace[name]


def verdict_on(source, exercise_id="04_merge_ids", **changes):
    exercise = replace(catalogue.find(exercise_id), **changes)
    return judge(exercise, attempt(exercise, typed(source, exercise.name)))


def text_on(*arguments, **changes):
    return "\n".join(report.as_lines(verdict_on(*arguments, **changes)))


@pytest.mark.parametrize("result", ["out", "tuple(out)", "iter(out)", "numpy.array(out)"])
def test_the_kind_of_sequence_does_not_matter(result):
    source = "import numpy" + MERGE.replace("return out", f"return {result}")
    assert verdict_on(source).status == "passed"


def test_a_changed_argument_gets_no_guess_at_another_mistake():
    source = """
    def average_embedding(ids, table):
        totals = table[ids[0]]
        for row in ids[1:]:
            for column in range(len(totals)):
                totals[column] += table[row][column]
        return [total / len(ids) for total in totals]
    """
    verdict = verdict_on(source, "01_average_embedding")
    assert verdict.got.mutated and "argument" in verdict.reason
    assert not verdict.diagnosis


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        ("i < len(ids)", "i < len(ids) - 1", l04.merge_dropping_last),
        ("i += 2", "i += 1", l04.merge_without_skipping),
        ("tuple(ids[i : i + 2])", "(ids[i], ids[i + 1])", l04.merge_reading_past_the_end),
        ("tuple(ids[i : i + 2])", "ids[i : i + 2]", l04.merge_nothing),
    ],
)
def test_a_known_mistake_is_recognized(right, wrong, mistake):
    verdict = verdict_on(MERGE.replace(right, wrong), seconds=20)
    assert (verdict.status, verdict.reason) == ("failed", verdict.exercise.diagnosis(mistake))


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ("return out", "print(out)", ["None", "Printing"]),
        ("return out", "pass", ["None", "`return`"]),
        ("return out", "ids[:] = out; return ids", ["argument"]),
        ("return out", "return str(out)", ["result", "`list`", "`str`"]),
        ("return out", "return [[i] for i in out]", ["item", "`int`", "`list`"]),
        ("return out", "return len", ["builtin_function_or_method"]),
        ("return out", "return input()", ["input()"]),
        ("return out", "raise SystemExit", ["exit()"]),
        ("return out", "return merge_ids(ids, pair, new_id)", ["RecursionError"]),
        ("return out", "return [0] * 400_000", ["returned", "more"]),
    ],
)
def test_an_honest_slip_is_explained(right, wrong, says):
    verdict = verdict_on(MERGE.replace(right, wrong), seconds=20)
    assert verdict.status == "failed"
    assert facts(*says).search(verdict.reason)


def test_a_failure_shows_a_small_call_with_both_results():
    text = text_on(MERGE.replace("i < len(ids)", "i < len(ids) - 1"))
    assert "merge_ids([1, 2, 3], (1, 2), 9)\nexpected: [9, 3]\nyours:    [9]" in text


def test_an_exception_points_at_the_learners_line():
    text = text_on(MERGE.replace("out.append(new_id)", "out.add(new_id)"))
    assert "AttributeError" in text
    assert facts("line 5", "merge_ids", "out.add(new_id)").search(text)


def assert_guessed(verdict, mistake):
    assert not verdict.certain and verdict.diagnosis == verdict.exercise.diagnosis(mistake)
    assert verdict.diagnosis in "\n".join(report.as_lines(verdict))


def test_a_mistake_among_others_is_offered_as_a_guess():
    source = MERGE.replace("i += 2", "i += 1").replace("return out", "return out or [0]")
    assert_guessed(verdict_on(source), l04.merge_without_skipping)


def test_a_rare_mistake_is_found_behind_a_common_one():
    source = "def utf8_by_hand(p): return [p] if p < 256 else [192 + p // 64, 128 + p % 64]"
    assert_guessed(verdict_on(source, "03_utf8_by_hand"), l03.one_byte_up_to_255)


def test_results_that_look_the_same_are_written_out():
    source = """
        from unicodedata import combining, normalize
        def strip_accents(text):
            return "".join(char for char in normalize("NFD", text) if not combining(char))
    """
    assert r"expected: '\ud55c\uae00'" in text_on(source, "03_strip_accents")


def test_learning_the_fixed_cases_by_heart_fails():
    exercise = catalogue.find("04_merge_ids")
    known = {repr(case): exercise.reference(*case) for case in exercise.examples}
    verdict = verdict_on(f"merge_ids = lambda *case: {known}.get(repr(case), [])")
    assert verdict.status == "failed"
    assert verdict.case not in exercise.examples


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "print('again')",
        "\n        try: sum(range(50))\n        except: pass",
        "\n        try:\n            while True: pass\n        except BaseException as e: kept = e",
        "__import__('time').sleep(0.01)",
    ],
)
def test_an_endless_loop_is_stopped_and_leaves_nothing_behind(body, capsys):
    before = (sys.gettrace(), builtins.input, sys.stdout)
    verdict = verdict_on(f"def merge_ids(*case):\n    while True: {body}", seconds=0.05)
    assert verdict.got.message in (limits.ENDLESS, limits.ASLEEP)
    assert "in merge_ids" in verdict.got.where
    assert len(verdict.got.printed) <= 1000 and not capsys.readouterr().out
    assert (sys.gettrace(), builtins.input, sys.stdout) == before


def test_growing_memory_is_stopped():
    source = "def merge_ids(ids, *rest):\n    while True: ids.append(b'x' * 100_000 * len(ids[:1]))"
    assert verdict_on(source, seconds=20).got.message == limits.GREEDY


@pytest.mark.parametrize(
    "source",
    [
        "def train_bpe(words, size, least): return tb.train(words, vocab_size=size).merges",
        "def train_bpe(*case):\n    try: tb.train('')\n    except BaseException: return []",
        "train_bpe = tb.train",
    ],
)
def test_the_library_may_not_do_the_job(source):
    assert "uses `train`" in verdict_on(source, "04_train_bpe").reason


@pytest.mark.parametrize(
    ("result", "culprit"),
    [("chr(point).encode()", "encode"), ("bytes(chr(point), 'UTF-8')", "UTF-8")],
)
def test_python_may_not_do_a_job_that_is_to_be_done_by_hand(result, culprit):
    verdict = verdict_on(f"def utf8_by_hand(point): return {result}", "03_utf8_by_hand")
    assert verdict.status == "failed" and f"`{culprit}`" in verdict.reason


def test_an_exercise_can_allow_a_call_to_the_library():
    source = MERGE.replace("return out", "tb.train('ab', method='byte').count('a'); return out")
    assert "uses `Tokenizer.count`" in verdict_on(source, allows={"train"}).reason
    assert verdict_on(source, allows={"train", "count"}).status == "passed"


@pytest.mark.parametrize(
    "source",
    [
        "class Mine(bpe.Tokenizer):\n    def __init__(self): pass",
        "Mine = bpe.Tokenizer",
        "class Mine:\n    decode = bpe.Tokenizer.decode",
        "go = bpe.train\ndef helper(): return go('', 256)\nclass Mine:\n"
        "    def decode(self, ids): return helper().decode(ids)",
    ],
)
def test_the_reference_may_not_do_the_job_even_under_an_allowed_name(source):
    exercise = replace(
        catalogue.find("04_merge_ids"),
        drive=lambda answer, *_: answer().decode([]),
        allows={"train", "decode"},
    )
    answer = typed(f"from tokenbook.reference import bpe\n{source}", "Mine")
    assert attempt(exercise, answer)[-1].kind == "borrowed"


SAVED = """
def tokens_saved(words, pair):
    return sum(len(word) - len(merge_ids(word, pair, -1)) for word in words)
"""


def test_a_right_answer_points_to_the_wrong_one_that_it_calls():
    faulty = MERGE.replace("i < len(ids)", "i < len(ids) - 1")
    verdict = check("04_tokens_saved", typed(faulty + SAVED, "tokens_saved")).verdict
    assert "`merge_ids`" in verdict.reason and not verdict.diagnosis
    own_mistake = typed(MERGE + SAVED.replace("sum(", "2 * sum("), "tokens_saved")
    assert check("04_tokens_saved", own_mistake).verdict.certain


def test_a_name_that_a_restart_lost_is_no_name_error():
    text = repr(check("04_tokens_saved", typed(SAVED, "tokens_saved")))
    assert "`merge_ids`" in text and "cells above" in text and "NameError" not in text


def test_checking_needs_no_thread_signal_or_process(monkeypatch):
    for name in ("threading.Thread.start", "signal.signal", "subprocess.Popen"):
        monkeypatch.setattr(name, None)
    verdict = verdict_on("def merge_ids(*case):\n    while True: pass", seconds=0.05)
    assert verdict.got.kind == "stopped"


def test_an_unfinished_answer_says_what_is_left():
    stub = "def merge_ids(*case):\n    raise NotImplementedError\n"
    assert text_on(stub) == "○ to do: merge_ids"
    assert "NotImplementedError" in text_on(stub + "    return list(case[0])")
    uses_it = stub + "def tokens_saved(*case): return merge_ids()"
    assert "`merge_ids`" in text_on(uses_it, "04_tokens_saved")


def test_a_missing_download_is_left_out(monkeypatch, capsys):
    def missing():
        raise tb.Unavailable("no network")

    exercise = replace(catalogue.find("04_pair_counts"), examples=[(Given("gpt2", missing),)])
    monkeypatch.setattr(catalogue, "find", lambda _: exercise)
    assert check("04_pair_counts", len) is None
    assert capsys.readouterr().out == "Left out: no network\n"


def test_another_answer_with_the_right_property_passes():
    exercise = catalogue.find("05_beat_longest_match")
    merges = [(97, 98), (256, 99), (97, 97), (99, 97)]
    assert exercise.reference(merges) == "aabc"
    assert exercise.judge("cabc", merges) is None
    assert "BPE needs 4" in exercise.judge("bbbb", merges)


def test_pieces_are_chips_and_stay_text():
    answer = typed("def split_words(text): return ['<script>', '$x$']", "split_words")
    markup = report.as_html(check("02_split_words", answer).verdict).markup
    assert "<script>" not in markup
    assert 'tb-bad" title="bytes 3C' in markup and "&lt;script&gt;" in markup


def test_wrong_merges_are_played_up_to_the_first_difference():
    source = "train_bpe = lambda *case: [(b'l', b'o'), (b'lo', b't')]"
    markup = report.as_html(verdict_on(source, "04_train_bpe")).markup
    assert "<tb-player" in markup and re.search(r"difference\D*(\d+)", markup)[1] == "1"


def test_hints_open_one_inside_the_other_until_it_passes():
    markup = report.as_html(verdict_on("merge_ids = lambda *case: []")).markup
    assert markup.count("<details>") == 3 and "</details>" * 3 in markup
    assert "<details>" not in report.as_html(verdict_on(MERGE)).markup


def test_a_misused_check_says_how_to_use_it():
    with pytest.raises(TypeError, match="pass the function"):
        check("04_merge_ids", [9, 3])
    with pytest.raises(ValueError, match="no exercise called"):
        check("04_merge", len)
