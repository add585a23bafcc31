"""Encode a chat so that its special tokens come from the template, and never from a message."""

from dataclasses import replace

from tokenbook.models.base import Model
from tokenbook.pipeline.chat.authors import authors
from tokenbook.pipeline.chat.rendering import Chat
from tokenbook.pipeline.encoder import Encoder
from tokenbook.pipeline.normalize import ReplaceText
from tokenbook.pipeline.stages import Pipeline
from tokenbook.pipeline.tokens import ChatTokens


class ChatEncoder:
    def __init__(self, chat: Chat, parsing: Encoder, text_model: Model, trusted: bool) -> None:
        """`parsing` finds special tokens, and `text_model` has no pieces that spell them."""
        old = parsing.pipeline
        self.chat, self.originals = (chat, {}) if trusted else chat.disguised(old.specials)
        self.encoder = parsing
        if self.originals:  # find the template's special tokens, and then take the disguises off
            added = [replace(t, normalized=False) if t.special else t for t in old.added]
            undisguise = [ReplaceText(*pair) for pair in self.originals.items()]
            pipeline = Pipeline([*undisguise, *old.normalizers], old.splits, added, text_model)
            self.encoder = Encoder(pipeline, text_model, parsing.pieces)

    def ids(self) -> list[int]:
        return self.encoder.ids(self.chat.render())

    def tokens(self) -> ChatTokens:
        text = self.chat.render()
        tokens = self.encoder.tokens(text)
        original = text.translate(str.maketrans(self.originals))
        return ChatTokens(tokens, original, authors(self.chat, text, tokens))
