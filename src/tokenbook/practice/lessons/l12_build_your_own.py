"""Lesson 12: hold text out, train for a domain, inspect, export, and merge across words."""

import warnings
from base64 import b64encode
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

import tokenbook as tb
from tokenbook.locale import N_, _, ngettext
from tokenbook.metrics.work import Pair, merge
from tokenbook.practice.exercise import Answer, Case, Exercise, Given
from tokenbook.practice.values import same
from tokenbook.reference import bpe
from tokenbook.vocabulary import Piece

END = "<|end|>"
SINGLE_DIGITS = r" ?\p{L}+|\p{N}"


def split_documents(
    documents: list[str], every: int, *, distinct: bool = True, first: int = 1
) -> tuple[list[str], list[str]]:
    numbered = list(enumerate(dict.fromkeys(documents) if distinct else documents, first))
    return [d for n, d in numbered if n % every], [d for n, d in numbered if not n % every]


def train_for_logs(lines: list[str], vocab_size: int, **changes: Any) -> tb.Tokenizer:
    options: dict[str, Any] = {"special_tokens": [END], "pattern": SINGLE_DIGITS} | changes
    return tb.train(lines, vocab_size=vocab_size, **options)


def rare_pieces(
    tok: tb.Tokenizer, documents: list[str], min_count: int, *, start: int = 256
) -> list[Piece]:
    counts = Counter(token_id for document in documents for token_id in tok.encode(document))
    return [tok.piece(i) for i in range(start, 256 + len(tok.merges)) if counts[i] < min_count]


def rank_file(
    tok: tb.Tokenizer,
    *,
    start: int = 0,
    specials: bool = False,
    line: Callable[[bytes, int], str] = lambda code, token_id: f"{code.decode()} {token_id}\n",
) -> str:
    ids = range(start, tok.vocab_size if specials else 256 + len(tok.merges))
    pieces = [piece.encode() if isinstance(piece, str) else piece for piece in map(tok.piece, ids)]
    return "".join(map(line, map(b64encode, pieces), ids))


def superword_merges(
    lines: list[list[str]],
    how_many: int,
    max_words: int,
    *,
    size: Callable[[Pair], int] = lambda pair: len("".join(pair).split()),
    give_up: bool = False,
    choose: Callable[[Any], Any] = bpe.best_pair,
) -> list[Pair]:
    current, merges = list(map(tuple, lines)), list[Pair]()
    while len(merges) < how_many:
        pairs: Counter[Any] = bpe.count_pairs(Counter[Any](current))
        counts = {pair: n for pair, n in pairs.items() if give_up or size(pair) <= max_words}
        if not counts:
            break
        best = choose(counts)
        if size(best) > max_words:
            break
        current = [merge(line, best) for line in current]
        merges.append(best)
    return merges


def _never_stops(lines: list[list[str]], how_many: int, max_words: int) -> list[Pair]:
    merges = superword_merges(lines, how_many, max_words)
    if len(merges) < how_many:
        raise ValueError("there is no pair to take")
    return merges


def _inspect(answer: Answer, lines: list[str], vocab_size: int) -> Any:
    """How the tokenizer that `answer` returns meets each demand."""
    with warnings.catch_warnings(action="ignore", category=tb.StoppedEarly):
        tok = answer(lines, vocab_size)
    if not isinstance(tok, tb.Tokenizer):
        return None if tok is None else type(tok).__name__
    log, strange = "".join(lines), "Ошибка:\t 鸟  №7\r\n"
    parts = [log[slice(*token.span)] for token in tok.tokenize(log)]
    digits = [(len(part), n) for part in parts if (n := sum(map(str.isdigit, part)))]
    return {
        "entries": tok.vocab_size,
        "special tokens": list(tok.special_tokens),
        N_("any text round-trips"): tok.decode(tok.encode(strange)) == strange,
        N_("no token has two digits"): all(n == 1 for _, n in digits),
        N_("no token mixes digits with other things"): all(length == n for length, n in digits),
        N_("it shortens the log"): tok.count(log) < 0.9 * len(log),
    }


def _unmet(got: Any, lines: list[str], vocab_size: int) -> str | None:
    if not isinstance(got, dict):
        return _("Return the tokenizer that `tb.train` gives you.")
    demands = dict.fromkeys(got, True) | {"entries": vocab_size, "special tokens": [END]}
    wording = {
        "entries": ngettext("it has {n} entry", "it has {n} entries", vocab_size),
        "special tokens": _("`{token}` is special", token=END),
    }
    unmet = [wording.get(key) or _(key) for key in demands if not same(got[key], demands[key])]
    if not unmet:
        return None
    return _("Your tokenizer does not meet these demands: {demands}.", demands="; ".join(unmet))


def _last_lines(answer: Answer, tok: tb.Tokenizer) -> Any:
    """The file is long, so report only its size and its two ends."""
    text = answer(tok)
    if not isinstance(text, str):
        return None if text is None else {"returned in place of a string": type(text).__name__}
    lines = text.splitlines()
    shown = {"lines": len(lines), "first": lines[:1], "last": lines[-2:]}
    return shown | {"all lines are right": lines == rank_file(tok).splitlines()}


# Cases

PLACES = ["boiler", "cellar", "garden", "kitchen", "workshop", "staircase"]
READINGS = ["temperature", "humidity", "pressure", "voltage"]
CORPORA = ["low lower lowest", "the then they there", "banana bandana", "мама мыла раму"]
WORDS = [" of", " the", " the", " in", " end", "s"]


def _log(rng: Random) -> list[str]:
    return [
        f"2024-03-{rng.randint(10, 12)} {place} {reading} {rng.choice([20, 21, 100])}\n"
        for place, reading in zip(rng.sample(PLACES, 4), rng.sample(READINGS, 4), strict=True)
    ]


@cache
def _trained(corpus: str, size: int) -> tb.Tokenizer:
    return tb.train(corpus, vocab_size=size, special_tokens=[END])


def _tokenizer(corpus: str, size: int) -> Given:
    label = f"tb.train({corpus!r}, vocab_size={size}, special_tokens={[END]})"
    return Given(label, partial(_trained, corpus, size))


def _usage(rng: Random) -> Case:
    corpus = rng.choice(CORPORA)
    words = corpus.split()
    documents = [
        " ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(rng.randint(1, 3))
    ]
    return _tokenizer(corpus, rng.randint(259, 264)), documents, rng.randint(1, 3)


def _lines(rng: Random) -> Case:
    lines = [
        [rng.choice(["of", " of", "in"]), *rng.choices(WORDS, k=rng.randint(0, 5))]
        for _ in range(rng.randint(1, 4))
    ]
    return lines, rng.randint(1, 5), rng.randint(2, 3)


LOW = _tokenizer("low low lower", 260)

EXERCISES = [
    Exercise(
        id="12_split_documents",
        reference=split_documents,
        examples=[
            (["a", "b", "c", "d"], 2),
            (["a", "a", "b", "c", "b"], 2),
            (["c", "b", "a"], 3),
            ([], 5),
        ],
        generate=lambda rng: (rng.choices("abcdefg", k=rng.randint(2, 9)), rng.randint(2, 4)),
        mistakes={
            "You kept the copies, so one document can be on both sides. Drop them first.": (
                partial(split_documents, distinct=False)
            ),
            "You held out the first document. Count from 1: hold out number `every`, and so on.": (
                partial(split_documents, first=0)
            ),
            "You left the held-out documents in the corpus too. Then they are not held out.": (
                lambda docs, every: (list(dict.fromkeys(docs)), split_documents(docs, every)[1])
            ),
            "You sorted the documents. Keep them in the order in which they first appear.": (
                lambda docs, every: split_documents(sorted(docs), every)
            ),
            "You returned the two lists the wrong way round. The corpus comes first.": (
                lambda docs, every: split_documents(docs, every)[::-1]
            ),
        },
        hints=[
            "`dict.fromkeys(documents)` drops the copies and keeps the order. A set loses it.",
            "With `enumerate(..., start=1)`, hold a document out when `number % every == 0`.",
        ],
    ),
    Exercise(
        id="12_train_for_logs",
        reference=train_for_logs,
        drive=_inspect,
        judge=_unmet,
        examples=[(_log(Random(size)), size) for size in (275, 280, 285)],
        generate=lambda rng: (_log(rng), rng.randint(275, 285)),
        generated=5,
        allows={"train"},
        seconds=3.0,
        mistakes={
            "The defaults will not do. You need a `pattern` and `special_tokens` of your own.": (
                partial(train_for_logs, pattern="default", special_tokens=[])
            ),
            "Your pattern lets digits merge. It has to cut out each digit on its own.": (
                partial(train_for_logs, pattern="default")
            ),
            "Your pattern lets a digit keep the space before it. A digit must stand quite alone.": (
                partial(train_for_logs, pattern=r" ?\p{L}+| ?\p{N}")
            ),
            "Your pattern cuts out every character, so nothing can merge. Keep letters together.": (
                partial(train_for_logs, pattern=r"(?s).")
            ),
            "You left out the special token. Pass it in `special_tokens`.": (
                partial(train_for_logs, special_tokens=[])
            ),
            "You added an entry for the special token. `vocab_size` already counts it.": (
                lambda lines, size: train_for_logs(lines, size + 1)
            ),
            "You made room for the special token yourself. `vocab_size` already counts it.": (
                lambda lines, size: train_for_logs(lines, size - 1)
            ),
        },
        hints=[
            "One call of `tb.train` does it. The default method round-trips any text.",
            "Merges stay inside words, so make each digit a word. `\\p{N}` is one digit.",
            "Start from lesson 4's pattern, and change only its part for digits.",
        ],
    ),
    Exercise(
        id="12_rare_pieces",
        reference=rare_pieces,
        examples=[
            (LOW, ["low low lower"], 1),
            (LOW, ["low", "low", " low"], 2),
            (LOW, ["lo", "w"], 1),
            (LOW, [], 1),
        ],
        generate=_usage,
        chips=True,
        allows={"encode", "tokenize", "merges", "special_tokens"},
        mistakes={
            "You looked only at tokens that occur. A never-used token is not among your counts.": (
                lambda tok, docs, least: [
                    p for p in rare_pieces(tok, docs, least) if p not in rare_pieces(tok, docs, 1)
                ]
            ),
            "You included pieces used exactly `min_count` times. Rare means fewer than that.": (
                lambda tok, docs, least: rare_pieces(tok, docs, least + 1)
            ),
            "You searched the text for each piece. `lo` is in `low`, yet that token is not used.": (
                lambda tok, docs, least: [
                    piece
                    for piece in rare_pieces(tok, [], 1)
                    if sum(document.encode().count(piece) for document in docs) < least
                ]
            ),
            "You included the single bytes. Only the pieces that merges made are wanted.": (
                partial(rare_pieces, start=0)
            ),
            "You returned the ids. Return their pieces.": (
                lambda tok, docs, least: [
                    tok.model.vocabulary.ids[p] for p in rare_pieces(tok, docs, least)
                ]
            ),
            "You joined the documents with spaces, which changes the tokens. Encode each alone.": (
                lambda tok, docs, least: rare_pieces(tok, [" ".join(docs)], least)
            ),
            "You included the special token. Only the pieces that merges made are wanted.": (
                lambda tok, docs, least: [*rare_pieces(tok, docs, least), END]
            ),
            "You joined the documents, so a token can span two. Encode each one on its own.": (
                lambda tok, docs, least: rare_pieces(tok, ["".join(docs)], least)
            ),
        },
        hints=[
            "Count the ids of all the documents in a `Counter`, which gives 0 for a missing id.",
            "Then go through the vocabulary, not the counts. Merge number `n` made id `256 + n`.",
        ],
    ),
    Exercise(
        id="12_rank_file",
        reference=rank_file,
        drive=_last_lines,
        examples=[(LOW,), (_tokenizer("да да", 258),), (_tokenizer("a", 257),)],
        generate=lambda rng: (_tokenizer(rng.choice(CORPORA), rng.randint(258, 264)),),
        generated=8,
        allows={"merges", "special_tokens"},
        mistakes={
            "You wrote `b'...'` into the file. `b64encode` returns bytes: `.decode()` them.": (
                partial(rank_file, line=lambda code, token_id: f"{code!r} {token_id}\n")
            ),
            "You left out the 256 bytes. The file has to list them too.": (
                partial(rank_file, start=256)
            ),
            "You included the special token. It is no merge, and does not belong in the file.": (
                partial(rank_file, specials=True)
            ),
            "You reached the special token, whose piece is not bytes. Stop before its id.": (
                lambda tok: b64encode(tok.piece(tok.vocab_size - 1))
            ),
            "You returned a list of lines. Join them into one string.": (
                lambda tok: rank_file(tok).splitlines()
            ),
            "You returned bytes. Return a string: `.decode()` them.": (
                lambda tok: rank_file(tok).encode()
            ),
            "You put the id first. Each line is the piece, a space, and then the id.": (
                partial(rank_file, line=lambda code, token_id: f"{token_id} {code.decode()}\n")
            ),
            "You left out the line breaks. Each token has a line of its own.": (
                partial(rank_file, line=lambda code, token_id: f"{code.decode()} {token_id}")
            ),
        },
        hints=[
            "The ordinary ids are `range(256 + len(tok.merges))`, and `tok.piece(i)` is in bytes.",
            "`b64encode(piece).decode()` is the first half of a line.",
        ],
    ),
    Exercise(
        id="12_superword_merges",
        reference=superword_merges,
        examples=[
            ([["end", " of", " the"], ["top", " of", " the"]], 2, 3),
            ([["end", " of", " the"], ["end", " of", " the"], ["in", " it"]], 2, 2),
            ([["of", " the", " cat", "s"]], 3, 2),
            ([["a"], [" b"], ["a"], [" b"]], 1, 2),
            ([], 3, 2),
        ],
        generate=_lines,
        mistakes={
            "You ignored `max_words`. Leave out the pairs that would make too long a piece.": (
                lambda lines, how_many, most: superword_merges(lines, how_many, 1000)
            ),
            "You stopped at the first pair that is too long. Pass over it, and take the next.": (
                partial(superword_merges, give_up=True)
            ),
            "You counted spaces. A piece such as `end of` has one space, but two words.": (
                partial(superword_merges, size=lambda pair: "".join(pair).count(" "))
            ),
            "You counted the empty string before a leading space. Use a bare `split()`.": (
                partial(superword_merges, size=lambda pair: len("".join(pair).split(" ")))
            ),
            "You counted the words of each half. Join them first: `cat` and `s` are one word.": (
                partial(superword_merges, size=lambda pair: len(" ".join(pair).split()))
            ),
            "You looked for the best pair when none was left. Stop there.": (_never_stops),
            "You refused pieces of exactly `max_words` words. Those are allowed.": (
                lambda lines, how_many, most: superword_merges(lines, how_many, most - 1)
            ),
            "You merged across lines. The ends of a line still stop a merge.": (
                lambda lines, *rest: superword_merges([[p for x in lines for p in x]], *rest)
            ),
            "Your tie rule differs: you took the tied pair that was counted first.": (
                partial(superword_merges, choose=lambda counts: max(counts, key=counts.get))
            ),
        },
        hints=[
            "This is lesson 4's trainer, with whole lines where it had words.",
            "Count a pair only if `len((left + right).split()) <= max_words`.",
            "Stop when no pair is left that may be merged.",
        ],
    ),
]
