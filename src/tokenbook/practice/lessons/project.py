"""The project: the answers to lessons 4 and 5 become one tokenizer of the learner's own."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, cast

import regex

import tokenbook as tb
from tokenbook.formats import byte_letters
from tokenbook.locale import _
from tokenbook.pipeline.patterns import NAMED
from tokenbook.practice.exercise import Answer, Case, Exercise, Given
from tokenbook.practice.lessons.l04_training_bpe import IdPair, both_trainings, train_bpe
from tokenbook.practice.lessons.l05_encoding_bpe import ONE_WORD
from tokenbook.practice.lessons.l06_real_pipelines import as_pieces, mixed_text
from tokenbook.practice.running.library_calls import relay
from tokenbook.practice.values import same, type_clash
from tokenbook.reference import bpe

Merges = list[bpe.Pair]
Spell = Callable[[bytes], str]

BYTE_IDS = bpe.Tokenizer(bpe.BYTES, []).ids


def _pieces(merges: Merges, singles: list[bytes] = bpe.BYTES) -> list[bytes]:
    return singles + [left + right for left, right in merges]


def id_pairs(merges: Merges, *, first: int = 256) -> list[IdPair]:
    ids = BYTE_IDS | {left + right: new_id for new_id, (left, right) in enumerate(merges, first)}
    return [(ids[left], ids[right]) for left, right in merges]


class MyTokenizer:
    def __init__(self, pattern: str, merges: Iterable[bpe.Pair] = ()) -> None:
        self.pattern, self.merges = pattern, list(merges)

    def train(self, text: str, vocab_size: int) -> None:
        self.merges = train_bpe(regex.findall(self.pattern, text), vocab_size, 1)

    def encode(self, text: str) -> list[int]:
        return bpe.Tokenizer(_pieces(self.merges), self.merges, self.pattern).encode(text)

    def decode(self, ids: list[int]) -> str:
        return bpe.Tokenizer(_pieces(self.merges), self.merges).decode(ids)


def first_merges(word_counts: dict[str, int], how_many: int) -> Merges:
    return train_bpe(list(Counter(word_counts).elements()), 256 + how_many, 1)


def to_letters(piece: bytes) -> str:
    return byte_letters.to_letters(piece)


def save_json(
    merges: Merges,
    pattern: str,
    path: str,
    *,
    spell: Spell = to_letters,
    change: Callable[[dict[str, int], list[Any]], tuple[Any, Any]] = lambda *model: model,
) -> None:
    """`change` is given the vocabulary and the merges, to make a known mistake in them."""
    vocab, pairs = change(
        {spell(piece): token_id for token_id, piece in enumerate(_pieces(merges))},
        [list(map(spell, pair)) for pair in merges],
    )
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    letters = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    steps = [split | {"invert": False}, letters | {"use_regex": False}]
    contents = {
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "model": {"type": "BPE", "vocab": vocab, "merges": pairs},
        "decoder": steps[1],
    }
    Path(path).write_text(json.dumps(contents), encoding="utf-8")


GPT2_BYTES = sorted(bpe.BYTES, key=to_letters)


def gpt2_ids(
    text: str, merges: Merges, *, singles: list[bytes] = GPT2_BYTES, pattern: str = NAMED["gpt2"]
) -> list[int]:
    return bpe.Tokenizer(_pieces(merges, singles), merges, pattern).encode(text)


# Judging


def _faulty_pairs(got: Any, merges: Merges) -> str | None:
    if not same(got, id_pairs(merges)):
        return type_clash(got, id_pairs(merges)) or _("Your result differs from the expected one.")
    # `encode` compares them with tuples, and so would merge nothing.
    return None if list(got) == id_pairs(merges) else _("Make each pair a tuple, not a list.")


def _use(kind: Answer, pattern: str, corpus: str, vocab_size: int, text: str) -> dict[str, Any]:
    """Each method gets the right input, so that it is not blamed for another's fault."""
    right, tok = MyTokenizer(pattern), kind(pattern)
    right.train(corpus, vocab_size)
    relay(tok.train)(corpus, vocab_size)
    return {
        "merges": tok.merges,
        "encode": relay(tok.encode)(text),
        "decode": relay(tok.decode)(right.encode(text)) if same(tok.merges, right.merges) else None,
        "encode with given merges": kind(pattern, right.merges).encode(text),
    }


def _as_used(pattern: object, corpus: str, vocab_size: int, text: str) -> str:
    train = f"tok.train({corpus!r}, {vocab_size})"
    return f"tok = MyTokenizer({pattern!r})\n{train}\ntok.decode(tok.encode({text!r}))"


def _faulty_method(got: Any, pattern: Any, corpus: str, vocab_size: int, text: str) -> str | None:
    pattern = pattern.make() if isinstance(pattern, Given) else pattern
    right = _use(MyTokenizer, pattern, corpus, vocab_size, text)
    problems = {
        "merges": _("After `train`, `self.merges` does not hold the right merges."),
        "encode": _("`train` is right, but `encode` gives other ids."),
        "decode": _("`train` and `encode` are right, but `decode` does not give the text back."),
        "encode with given merges": _(
            "It works after `train`, but not as `MyTokenizer(pattern, merges)`. "
            "`encode` must need nothing but `self.pattern` and `self.merges`."
        ),
    }
    return next((problems[key] for key in right if not same(got[key], right[key])), None)


def _reload(answer: Answer, merges: Merges, pattern: str, text: str) -> dict[str, Any]:
    """What the saved file does when it is loaded."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "tokenizer.json")
        answer(merges, pattern, str(path))
        if not path.exists():
            return {"exists": False}
        try:
            tok = tb.load(path)
        except ValueError as error:
            return {"refused": str(error).replace(str(path), path.name)}
    vocabulary = tok.model.vocabulary.ids
    return {
        "ids": tok.encode(text),
        "text": tok.decode(tok.encode(text)),
        "entries": tok.vocab_size,
        "every piece has its id": vocabulary == bpe.Tokenizer(_pieces(merges), []).ids,
    }


def _faulty_file(got: Any, merges: Merges, pattern: Any, text: str) -> str | None:
    if "exists" in got:
        return _("`tb.load` cannot read your file: there is no file at `path`")
    if "refused" in got:
        return _("`tb.load` cannot read your file: {error}", error=got["refused"])
    pattern = pattern.make() if isinstance(pattern, Given) else pattern
    ids = MyTokenizer(pattern, merges).encode(text)
    if not got["every piece has its id"]:
        return _(
            "The file loads, but its `vocab` does not give each piece the id that you give it."
        )
    if not same(got["ids"], ids):
        return _(
            "The file's `vocab` is right, but it gives other ids. Are all its merges in order?"
        )
    return (
        None
        if got["text"] == text
        else _("The file gives the right ids, but decodes them wrongly.")
    )


# Known mistakes


def _but(**methods: Callable[..., Any]) -> Answer:
    """The class, with other `methods` in place of its own."""
    return type("MyTokenizer", (MyTokenizer,), methods)


def _training_on(words: Callable[[str, str], list[str]], min_count: int = 1) -> Callable[..., None]:
    def train(self: MyTokenizer, text: str, vocab_size: int) -> None:
        self.merges = train_bpe(words(self.pattern, text), vocab_size, min_count)

    return train


def _encoding_with(pattern: str) -> Callable[..., list[int]]:
    return lambda self, text: MyTokenizer(pattern, self.merges).encode(text)


def _keeping_id_pairs() -> Answer:
    def train(self: Any, text: str, vocab_size: int) -> None:
        self.inner = MyTokenizer(self.pattern)
        self.inner.train(text, vocab_size)
        self.merges = id_pairs(self.inner.merges)

    return _but(
        train=train,
        encode=lambda self, text: getattr(self, "inner", MyTokenizer(self.pattern)).encode(text),
        decode=lambda self, ids: self.inner.decode(ids),
    )


def _decoding_with_pieces(self: MyTokenizer, ids: list[int]) -> str:
    if self.merges:
        raise TypeError("list indices must be integers or slices, not bytes")
    return MyTokenizer.decode(self, ids)


def _calling_itself(self: MyTokenizer, text: str) -> list[int]:
    if text:
        raise RecursionError
    return []


def _shifted(piece: bytes) -> str:
    return "".join(chr(n if byte_letters.LETTER_OF[n] == n else 256 + n) for n in piece)


def _if_printable(printable: list[int], piece: bytes) -> str:
    others = [value for value in range(256) if value not in printable]
    return "".join(chr(256 + others.index(n) if n in others else n) for n in piece)


def _saving(change: Callable[..., tuple[Any, Any]]) -> Answer:
    return partial(save_json, change=change)


# Cases

PATTERN = Given("PATTERN", lambda: bpe.PATTERN)
PATTERNS = [PATTERN, PATTERN, r"\S+|\s"]
WORDS = ["low", "lower", "slow", "aaaa", "año", "años", "мама", "мам", "猫猫", "no,", "42"]
LOW = [(b"l", b"o"), (b"lo", b"w")]


def _text(rng: Random) -> str:
    return " ".join(rng.choices(rng.sample(WORDS, 3), k=rng.randint(2, 5)))


def _merges(rng: Random, text: str) -> Merges:
    return bpe.train(text, 256 + rng.randint(1, 6)).merges


def _to_use(rng: Random) -> Case:
    corpus = _text(rng)
    text = " ".join(rng.choices([*corpus.split(), rng.choice(WORDS)], k=2))
    return rng.choice(PATTERNS), corpus, 256 + rng.randint(1, 8), text


def _to_save(rng: Random) -> Case:
    text = _text(rng)
    return _merges(rng, text), rng.choice(PATTERNS), text


def _gpt2_merges(how_many: int | None = None) -> Given:
    label = f"gpt2.merges[:{how_many}]" if how_many else "gpt2.merges"
    return Given(label, lambda: cast(Merges, list(tb.load("gpt2").merges[:how_many])))


EARLIER = ["04_train_bpe", "05_decode", "05_encode"]
FEW = _gpt2_merges(1000)  # an answer may go through all of the merges for each word

EXERCISES = [
    Exercise(
        id="project_id_pairs",
        reference=id_pairs,
        judge=_faulty_pairs,
        examples=[
            (LOW,),
            ([(b"a", b"a"), (b"aa", b"aa"), (b"b", b"aa")],),
            ([(b"\xc3", b"\xb1"), (b"a", b"\xc3\xb1")],),
            ([],),
        ],
        generate=lambda rng: (_merges(rng, _text(rng)),),
        mistakes={
            "You took a piece's first byte for its id. A piece like `lo` has an id of its own.": (
                lambda merges: [(left[0], right[0]) for left, right in merges]
            ),
            "You used `ord`, which takes only a single byte. Look each piece up in a dict.": (
                lambda merges: [(ord(left), ord(right)) for left, right in merges]
            ),
            "You looked up a piece that has no id yet. After each merge, add the new piece.": (
                lambda merges: [(BYTE_IDS[left], BYTE_IDS[right]) for left, right in merges]
            ),
            "You used the rank as the id. The merge of rank r makes the id 256 + r.": (
                partial(id_pairs, first=0)
            ),
            "Your new ids start at 255, which is the last byte. The first merge makes 256.": (
                partial(id_pairs, first=255)
            ),
            "Your new ids are one too high. The first merge makes 256.": partial(
                id_pairs, first=257
            ),
            "You returned the ids that the merges make. Return the ids of their two halves.": (
                lambda merges: list(range(256, 256 + len(merges)))
            ),
            "You returned the pieces as they were. Return their ids.": lambda merges: merges,
        },
        hints=[
            "Keep a dict from piece to id. It starts as `{bytes([i]): i for i in range(256)}`.",
            "For each merge, look up its two halves. Then give `left + right` the next free id, "
            "which is the length of the dict.",
        ],
    ),
    Exercise(
        id="project_MyTokenizer",
        reference=MyTokenizer,
        drive=_use,
        shown=_as_used,
        builds_on=EARLIER,
        judge=_faulty_method,
        examples=[
            (PATTERN, "low low lower", 259, "slow low"),
            (PATTERN, "a, a, a,", 258, "a, a"),
            (r"\S+|\s", "no, no, no,", 259, "no, no,"),
            (PATTERN, "a   b   b   ", 258, "a  b"),
            (PATTERN, "да да", 257, "да\n猫"),
            (PATTERN, "low", 300, ""),
        ],
        generate=_to_use,
        generated=15,
        mistakes={
            "You handed pairs of pieces to a function of lesson 5, which takes pairs of ids. "
            "Both `encode` and `decode` need `id_pairs(self.merges)`.": (
                _but(decode=_decoding_with_pieces)
            ),
            "Your `encode` merges nothing. Does it pass on `id_pairs(self.merges)`, or pieces?": (
                _but(encode=lambda self, text: list(text.encode()))
            ),
            "Your `train` does not keep its merges. Assign them to `self.merges`.": (
                _but(train=lambda self, text, vocab_size: None)
            ),
            "You stored pairs of ids in `self.merges`. Keep pieces there, and convert them in "
            "`encode` and `decode`.": _keeping_id_pairs(),
            "You trained on the text as one word, so merges reach across words. Split it first.": (
                _but(train=_training_on(lambda pattern, text: [text]))
            ),
            "You handed `train_bpe` the text, so each character was a word. Split it into words.": (
                _but(train=_training_on(lambda pattern, text: list(text)))
            ),
            "You used `text.split()`, which loses the spaces. Split with `self.pattern`.": (
                _but(
                    train=_training_on(lambda pattern, text: text.split()),
                    encode=_encoding_with(r"\S+"),
                )
            ),
            "You trained on `text.split()`, which loses the spaces. Split with `self.pattern`.": (
                _but(train=_training_on(lambda pattern, text: text.split()))
            ),
            "You encoded the text as one word. Split it as in training, and encode word by word.": (
                _but(encode=_encoding_with(ONE_WORD))
            ),
            "You split with `PATTERN`. Use `self.pattern`: GPT-2 will need another one.": _but(
                train=_training_on(lambda pattern, text: regex.findall(bpe.PATTERN, text)),
                encode=_encoding_with(bpe.PATTERN),
            ),
            "You stopped at pairs that occur once. Give `train_bpe` a `min_count` of 1.": (
                _but(train=_training_on(regex.findall, min_count=2))
            ),
            "You made a list for each word. Make one flat list: `ids += ...`, not `append`.": _but(
                encode=lambda self, text: [
                    MyTokenizer.encode(self, word) for word in regex.findall(self.pattern, text)
                ]
            ),
            "Your method calls itself. Lesson 5's function is just `encode`, with no `self.`.": (
                _but(encode=_calling_itself)
            ),
        },
        hints=[
            "`regex.findall(self.pattern, text)` is the list of words, for training and encoding.",
            "`train` is two lines: split, then `self.merges = train_bpe(words, vocab_size, 1)`.",
            "In `encode`, work out `pairs = id_pairs(self.merges)` once. "
            "Then, for each word, do `ids += encode(word, pairs)`.",
            "`decode` needs no splitting: the spaces are inside the pieces.",
        ],
    ),
    Exercise(
        id="project_first_merges",
        reference=first_merges,
        builds_on=EARLIER,
        picture=both_trainings,
        examples=[
            ({"low": 2, "lot": 1}, 2),
            ({"ab": 1, "cd": 3}, 1),
            ({" to": 2, "to": 1}, 5),
            ({"low": 1}, 0),
        ],
        generate=lambda rng: (
            {word: rng.randint(1, 5) for word in rng.sample(WORDS, 3)},
            rng.randint(1, 6),
        ),
        generated=15,
        mistakes={
            "You made no merges. `train_bpe` takes a size, and that counts the 256 bytes too.": (
                lambda word_counts, how_many: []
            ),
            "You counted each word once. Put it in the list as often as it occurs.": (
                lambda word_counts, how_many: first_merges(dict.fromkeys(word_counts, 1), how_many)
            ),
            "You made one merge too few. There are 256 bytes, from 0 to 255.": (
                lambda word_counts, how_many: first_merges(word_counts, how_many - 1)
            ),
            "You made one long word, as `word * count` does. Repeat a list: `[word] * count`.": (
                lambda word_counts, how_many: first_merges(
                    {word * count: 1 for word, count in word_counts.items()}, how_many
                )
            ),
            "You returned pairs of ids. The player draws pieces, as `train_bpe` returns them.": (
                lambda word_counts, how_many: id_pairs(first_merges(word_counts, how_many))
            ),
        },
        hints=[
            "`train_bpe` wants a list with repeats. `words += [word] * count` adds one word's.",
            "After `how_many` merges, the vocabulary has `256 + how_many` pieces.",
        ],
    ),
    Exercise(
        id="project_to_letters",
        reference=to_letters,
        examples=[
            (piece,)
            for piece in [b" the", "año".encode(), b"\n\n", b"\xd1\x82", b"~\xac\xad\xff", b""]
        ]
        + [(b"\x00\x7f\xa0",), (b"!\xa1\xae",)],
        generate=lambda rng: (rng.randbytes(rng.randint(1, 4)),),
        mistakes={
            "You wrote every byte as `chr(byte)`. The 68 unprintable ones get other letters.": (
                lambda piece: piece.decode("latin-1")
            ),
            "You added 256 to the byte. That works up to the space, but byte 127 is `chr(289)`: "
            "the stand-ins are numbered without gaps.": _shifted,
            "You left byte 173 as it is. It lies between two printable ranges.": (
                partial(_if_printable, [*range(33, 127), *range(161, 256)])
            ),
            "Your ranges stop one short. The bytes 33 to 126 are `range(33, 127)`.": (
                partial(_if_printable, [*range(33, 126), *range(161, 172), *range(174, 255)])
            ),
            "You numbered the stand-ins as you met them in the piece. Number all 68 beforehand.": (
                lambda piece: _if_printable(
                    [n for n in range(256) if byte_letters.LETTER_OF[n] == n or n not in piece],
                    piece,
                )
            ),
            "You returned a list of letters. Join them into one string.": (
                lambda piece: list(to_letters(piece))
            ),
        },
        hints=[
            "First make a dict from byte to letter, by going through `range(256)` once.",
            "A printable byte is `chr(byte)`. For the others, keep a counter that starts at 256.",
            "Looping over `piece` gives its bytes as numbers. Look each up, and join the letters.",
        ],
    ),
    Exercise(
        id="project_save_json",
        reference=save_json,
        drive=_reload,
        shown=lambda merges, pattern, text: (
            f"save_json({merges}, {pattern!r}, path)\ntb.load(path).encode({text!r})"
        ),
        judge=_faulty_file,
        examples=[
            (LOW, PATTERN, "slow"),
            ([(b" ", b"a"), (b"\xc3", b"\xb1")], PATTERN, "un año"),
            ([(b"b", b"c"), (b"a", b"b")], PATTERN, "abc"),
            ([(b"a", b",")], r"\S+|\s", "a, a"),
            ([], PATTERN, "да\n"),
        ],
        generate=_to_save,
        generated=6,
        seconds=3.0,
        mistakes={
            "You left the 256 bytes out of `vocab`. It lists every piece.": _saving(
                lambda vocab, pairs: ({p: n for p, n in vocab.items() if n > 255}, pairs)
            ),
            "You left the merged pieces out of `vocab`. It lists every piece.": _saving(
                lambda vocab, pairs: ({p: n for p, n in vocab.items() if n < 256}, pairs)
            ),
            "Your `vocab` goes from id to piece. Turn it round: the piece is the key.": _saving(
                lambda vocab, pairs: (dict(enumerate(vocab)), pairs)
            ),
            "You listed no merges, so the file's tokenizer merges nothing.": _saving(
                lambda vocab, pairs: (vocab, [])
            ),
            "You joined the halves of each merge. List the two of them.": _saving(
                lambda vocab, pairs: (vocab, list(map("".join, pairs)))
            ),
            "You wrote the merges as ids. The file spells their halves, as `vocab` does.": _saving(
                lambda vocab, pairs: (vocab, [list(map(vocab.get, pair)) for pair in pairs])
            ),
            "You left bytes in it, which JSON cannot hold. Spell each piece with `to_letters`.": (
                partial(save_json, spell=cast(Spell, bytes))
            ),
            "You decoded a piece, but it can be half a character. Spell it with `to_letters`.": (
                partial(save_json, spell=bytes.decode)
            ),
        },
        hints=[
            "First the bytes: `vocab[to_letters(bytes([value]))] = value`, for all 256.",
            "Then each merge adds two things: `to_letters(left + right)` to `vocab`, with the "
            "next free id, and `[to_letters(left), to_letters(right)]` to `pairs`.",
        ],
    ),
    Exercise(
        id="project_gpt2_ids",
        reference=gpt2_ids,
        builds_on=EARLIER,
        picture=partial(as_pieces, "gpt2"),
        examples=[
            ("the end, t!", FEW),
            ("it's\n\nhere", FEW),
            ("да 😀", FEW),
            ("", FEW),
            ("See you tomorrow!", _gpt2_merges()),
        ],
        generate=lambda rng: (mixed_text(rng), FEW),
        generated=8,
        needs=["gpt2"],
        seconds=20.0,
        mistakes={
            "You kept your ids for the bytes. GPT-2 numbers them in the order of their letters.": (
                partial(gpt2_ids, singles=bpe.BYTES)
            ),
            "You renumbered the wrong way round. If `order` lists the bytes as GPT-2 does, "
            "a byte's id is `order.index(byte)`, not `order[byte]`.": (
                partial(gpt2_ids, singles=[bytes([GPT2_BYTES.index(one)]) for one in bpe.BYTES])
            ),
            "You split with your own pattern. GPT-2's cuts `it's` in another place.": (
                partial(gpt2_ids, pattern=bpe.PATTERN)
            ),
            "You subtracted 33. That is right only from `!` to `~`: sort the bytes by letter.": (
                lambda text, merges: [
                    n - 33 if n < 256 else n for n in gpt2_ids(text, merges, singles=bpe.BYTES)
                ]
            ),
            "Nothing was merged. Hand `merges` to `MyTokenizer`, after the pattern.": (
                lambda text, merges: gpt2_ids(text, [])
            ),
        },
        hints=[
            "Start from `MyTokenizer(GPT2_PATTERN, merges).encode(text)`. "
            "Every id from 256 up is right already.",
            "`order = sorted(range(256), key=lambda value: to_letters(bytes([value])))` lists the "
            "bytes as GPT-2 does. A byte's place in that list is its id.",
            "Too slow? Call `id_pairs` once for a text, not once for a word, "
            "and let it look pieces up in a dict, not in a list.",
        ],
    ),
]
