"""A tokenizer: the pipeline finds the words, the model cuts them, the decoders undo it."""

from bisect import bisect_right
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from operator import index
from os import PathLike
from typing import Any, NamedTuple

import regex

from tokenbook.errors import StoppedEarly, warn_caller
from tokenbook.models.base import Model
from tokenbook.models.bpe import BPE
from tokenbook.pipeline import templates
from tokenbook.pipeline.batch import Batch, Side, make_rows, room_for_text
from tokenbook.pipeline.chat.encoder import ChatEncoder
from tokenbook.pipeline.chat.rendering import Message, make_chat, named_token
from tokenbook.pipeline.counting import Corpus, count_words
from tokenbook.pipeline.decode import Decoder
from tokenbook.pipeline.decode_table import DecodeTable, run
from tokenbook.pipeline.encoder import Encoder
from tokenbook.pipeline.normalize import Normalizer
from tokenbook.pipeline.patterns import GRAPHEME, MARKED
from tokenbook.pipeline.spans import Word
from tokenbook.pipeline.special import AddedToken
from tokenbook.pipeline.split import Split
from tokenbook.pipeline.stages import Pipeline, Stage, Step
from tokenbook.pipeline.templates import Templates
from tokenbook.pipeline.tokens import ChatTokens, Tokens
from tokenbook.vocabulary import LARGEST_SIZE, Pair, Piece, Span


class Source(NamedTuple):
    """The `tokenizer.json` that a tokenizer was read from. Saving keeps what has not changed."""

    text: str
    fields: Mapping[str, object]  # the tokenizer's, as they were read


@dataclass(frozen=True, eq=False, repr=False)
class Tokenizer:
    """Make one with `tokenbook.train` or `tokenbook.load`."""

    name: str
    model: Model
    normalizers: Sequence[Normalizer] = ()
    splits: Sequence[Step] = ()
    decoders: Sequence[Decoder] = ()
    added: Sequence[AddedToken] = ()
    templates: Templates = field(default_factory=Templates)  # what `add_special` adds
    config: Mapping[str, Any] = field(default_factory=dict)  # as in `tokenizer_config.json`
    source: Source | None = None
    trims_spans: bool = False  # in a batch, RoBERTa's spans leave out a token's spaces

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name!r} with {self.vocab_size:,} entries>"

    def __getstate__(self) -> dict[str, Any]:
        """Leave the caches behind when pickled, as for `multiprocessing`."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def encode(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        """The ids of `text`.

        Text that spells a special token stays ordinary text unless `parse_special` is set.
        `add_special` adds what the model expects around a text, such as `[CLS]` and `[SEP]`.
        """
        ids = self._encoder(parse_special).ids(text)
        return [*self.template[0], *ids, *self.template[1]] if add_special else ids

    def tokenize(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> Tokens:
        """Like `encode`, but each token comes with its piece and its span in `text`."""
        return self._encoder(parse_special).tokens(text, *(self.template if add_special else ()))

    def count(self, text: str, *, parse_special: bool = False, add_special: bool = False) -> int:
        return len(self.encode(text, parse_special=parse_special, add_special=add_special))

    def dropped(self, text: str, *, parse_special: bool = False) -> list[Span]:
        """The characters that get no token: BPE with no unknown token skips what it lacks."""
        return self._encoder(parse_special).dropped(text)

    def truncate(self, text: str, max_tokens: int, *, add_special: bool = False) -> str:
        """A prefix of `text` that has at most `max_tokens` tokens and ends between characters.

        `add_special` leaves room for the tokens that it adds in `encode`.
        """
        max_tokens = room_for_text(max_tokens, self.count("", add_special=add_special))
        reach = 8 * max_tokens + 256
        while reach < len(text) and self.count(text[:reach]) <= max_tokens + 16:
            reach *= 2  # read only as far as the answer needs
        tokens = self.tokenize(text[:reach])
        if len(tokens) <= max_tokens:
            return text
        edges = [0, *(grapheme.end() for grapheme in regex.finditer(GRAPHEME, text[:reach]))]
        # A prefix can be cut differently from the whole text, so count it before trusting it.
        keep, back = max_tokens, 1
        while keep >= 0:
            prefix = text[: edges[bisect_right(edges, tokens[keep].span[0]) - 1]]
            if self.count(prefix) <= max_tokens:
                return prefix
            keep, back = keep - back, 2 * back
        return ""

    def decode(self, ids: Iterable[int]) -> str:
        try:
            return self._decode_table(ids if isinstance(ids, list) else list(ids))
        except KeyError as error:
            raise self._no_token(error.args[0]) from None

    def decode_stream(self, ids: Iterable[int]) -> Iterator[str]:
        """Yield text as the ids arrive. Part of a character is held back until it is whole."""
        return filter(None, run(self.decoders, map(self.piece, ids)))

    def piece(self, token_id: int) -> Piece:
        try:
            return self._pieces[index(token_id)]
        except KeyError:
            raise self._no_token(token_id) from None

    def _no_token(self, token_id: int) -> ValueError:
        gap = ", with gaps" if 0 <= token_id < self.vocab_size else ""
        last = self.vocab_size - 1
        return ValueError(f"no token has the id {token_id}: ids run from 0 to {last}{gap}")

    def encode_batch(
        self,
        texts: Sequence[str],
        *,
        pairs: Sequence[str] | None = None,
        parse_special: bool = False,
        add_special: bool = False,
        max_tokens: int | None = None,
        pad: bool = True,
        pad_id: int | None = None,
        padding_side: Side | None = None,
    ) -> Batch:
        """A row of ids for each text, or each text and its pair, padded to the longest row.

        The padding token and its side are the model's own, unless they are given.
        """
        template = self.templates.single if pairs is None else self.templates.pair
        slots = [slot for slot in template if add_special or isinstance(slot.content, str)]
        encoder, cut_at = self._encoder(parse_special), self.config.get("truncation_side", "right")
        rows = make_rows(encoder, slots, texts, pairs, max_tokens, cut_at)
        pad_id = (self.pad_id if pad_id is None else pad_id) if pad else None
        side = padding_side or self.config.get("padding_side", "right")
        batch = Batch(encoder, rows, pad_id, side, trim_spans=self.trims_spans)
        if pad and len(set(map(len, batch.ids))) > 1:
            raise ValueError(f"{self.name} has no padding token: give a pad_id, or pad=False")
        return batch

    def encode_chat(
        self,
        messages: Sequence[Message],
        *,
        add_generation_prompt: bool = False,
        parse_special: bool = False,
        **variables: Any,
    ) -> list[int]:
        """The ids of a chat, laid out by the model's own template, which also gets `variables`.

        `add_generation_prompt` ends it with the start of the assistant's turn. A message that
        spells a special token stays ordinary text, unless `parse_special` is set.
        """
        chat = make_chat(self.name, self.config, messages, add_generation_prompt, variables)
        return ChatEncoder(chat, self._parsing, self.text_model, parse_special).ids()

    def tokenize_chat(
        self,
        messages: Sequence[Message],
        *,
        add_generation_prompt: bool = False,
        parse_special: bool = False,
        **variables: Any,
    ) -> ChatTokens:
        """Like `encode_chat`, with the chat's whole `text`, and the `authors` of its tokens."""
        chat = make_chat(self.name, self.config, messages, add_generation_prompt, variables)
        return ChatEncoder(chat, self._parsing, self.text_model, parse_special).tokens()

    def with_template(
        self,
        single: str | None = None,
        *,
        pair: str | None = None,
        chat: str | None = None,
        **named: str,
    ) -> "Tokenizer":
        """A copy whose `add_special` follows a template such as `"<s> $A </s>"`.

        `chat` is a chat template in Jinja. `named` says which special token is the `pad_token`,
        the `eos_token` and so on.
        """
        specials, made = self.special_tokens, self.templates
        if single is not None:
            slots = templates.parse(single, "A", specials)
            made = Templates(slots, templates.for_two(slots))
        if pair is not None:
            made = made._replace(pair=templates.parse(pair, "AB", specials))
        for key, token in named.items():
            if not key.endswith("_token") or token not in specials:
                raise ValueError(f"{key}={token!r} must name a special token, as pad_token does")
        settings = named if chat is None else {**named, "chat_template": chat}
        return replace(self, templates=made, config=ChainMap(settings, self.config))  # type: ignore[arg-type]

    def extend(self, corpus: Corpus, new_tokens: int = 2000) -> "Tokenizer":
        """A copy that has gone on merging, on `corpus`. Every old id keeps its piece."""
        tokenizer = self._extended(corpus, new_tokens)
        if (added := tokenizer.vocab_size - self.vocab_size) < new_tokens:
            message = f"extending stopped early, at {added} of {new_tokens} new tokens"
            warn_caller(
                f"{message}: every word of this corpus, as the tokenizer splits it, is one token",
                StoppedEarly,
            )
        return replace(tokenizer, name=f"{self.name}+{added}")

    def _extended(self, corpus: Corpus, new_tokens: int) -> "Tokenizer":
        from tokenbook.models.bpe.extending import extended  # it loads NumPy

        if not isinstance(self.model, BPE):
            raise ValueError(f"only BPE can go on merging, and {self.name} is not BPE")
        if not 0 <= index(new_tokens) <= LARGEST_SIZE:
            raise ValueError(f"new_tokens must be from 0 to {LARGEST_SIZE:,}, not {new_tokens:,}")
        # Llama 2 never splits, but its pieces were learned within words. So are the new ones.
        splits = [*self.splits, Split(MARKED)] if self.model.separable else self.splits
        words = count_words(corpus, Pipeline(self.normalizers, splits, self.added))
        taken = [self._pieces.get(token_id, "") for token_id in range(self.vocab_size)]
        return replace(self, model=extended(self.model, taken, words, new_tokens))

    def stages(self, text: str, *, parse_special: bool = False) -> list[Stage]:
        """The text after each step on its way to the model."""
        return list(self._encoder(parse_special).pipeline.stages(text))

    def words(self, text: str) -> list[Word]:
        """What the model is handed: `text`, normalized and split."""
        words = self._ordinary.pipeline.traced(text)
        return [word for word, token in words if not token]

    @cached_property
    def text_model(self) -> Model:
        """The model that ordinary text meets. T5 lists `</s>` as a piece, but this one does not."""
        pieces = self.model.vocabulary.pieces
        hidden = {pieces[i] for i in self.special_tokens.values() if i < len(pieces)}
        return self.model.without(hidden) if hidden else self.model

    @cached_property
    def vocab_size(self) -> int:
        """One more than the highest id: the number of rows in a model's embedding table."""
        return max(self._pieces, default=-1) + 1

    @property
    def special_tokens(self) -> dict[str, int]:
        return {token.content: token.id for token in self.added if token.special}

    @cached_property
    def template(self) -> tuple[list[int], list[int]]:
        """The ids that `add_special` puts before and after one text."""
        contents: list[Any] = [slot.content for slot in self.templates.single]
        return contents[: contents.index("A")], contents[contents.index("A") + 1 :]

    @property
    def pad_id(self) -> int | None:
        """BERT's and T5's settings leave their padding token to be understood."""
        named = named_token(self.config, "pad_token")
        ids = {token.content: token.id for token in self.added}
        return next((ids[name] for name in (named, "[PAD]", "<pad>") if name in ids), None)

    @property
    def merges(self) -> list[Pair]:
        """The pairs that BPE joins, in rank order. Other models have none."""
        return list(self.model.merges) if isinstance(self.model, BPE) else []

    def save(self, path: str | PathLike[str]) -> None:
        """Write a `tokenizer.json` that `tokenbook.load` and Hugging Face's libraries read.

        A folder, or a path with no ending, also gets the settings that `AutoTokenizer` needs.
        """
        from tokenbook.formats.huggingface.writing import save  # the formats build on this module

        save(self, path)

    @cached_property
    def _pieces(self) -> dict[int, Piece]:
        pieces = {i: piece for i, piece in enumerate(self.model.vocabulary.pieces) if piece}
        return pieces | {token.id: token.content for token in self.added}

    @cached_property
    def _decode_table(self) -> DecodeTable:
        return DecodeTable(self.decoders, self._pieces)

    def _encoder(self, parse_special: bool) -> Encoder:
        return self._parsing if parse_special else self._ordinary

    @cached_property
    def _parsing(self) -> Encoder:
        pipeline = Pipeline(self.normalizers, self.splits, self.added, self.model)
        return Encoder(pipeline, self.model, self._pieces)

    @cached_property
    def _ordinary(self) -> Encoder:
        added = [token for token in self.added if not token.special]
        pipeline = Pipeline(self.normalizers, self.splits, added, self.text_model)
        return Encoder(pipeline, self.text_model, self._pieces)
