"""Write a chat out as the text that the model expects."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Message = Mapping[str, Any]  # {"role": "user", "content": "Hello"}

REASONING = ("reasoning_content", "thinking", "reasoning")  # templates differ on the name
AS_TEXT: Any = {"ensure_ascii": False, "skipkeys": True, "default": str}
PRIVATE_USE = range(0xF0000, 0x10FFFE)  # characters with no meaning, to stand in for others


@dataclass(frozen=True)
class Chat:
    template: str
    messages: list[Message]
    variables: Mapping[str, Any]

    def render(self, messages: list[Message] | None = None) -> str:
        from tokenbook.pipeline.chat import sandbox  # Jinja is slow to import

        return sandbox.run(self.template, {**self.variables, "messages": messages or self.messages})

    def unused_characters(self, count: int) -> list[str]:
        used = set(self.template + json.dumps([self.messages, self.variables], **AS_TEXT))
        unused = (chr(point) for point in PRIVATE_USE if chr(point) not in used)
        return [char for char, _ in zip(unused, range(count), strict=False)]

    def disguised(self, specials: tuple[str, ...]) -> tuple["Chat", dict[str, str]]:
        """The chat with a stand-in for the `<` of each `<|im_end|>` that a message spells.

        Only the template can then write a special token. Also returns each stand-in's character.
        """
        firsts, starts, longest = _beginnings(specials)
        stand_ins: dict[str, str] = {}

        def disguise(text: str) -> str:
            end = len(text.rstrip())

            def stand_in(start: re.Match[str]) -> str:
                at = start.start()
                # Text that ends in `<|im_` could be completed by whatever the template puts next.
                ends_in_part = 0 < end - at < longest and any(
                    s.startswith(text[at:end]) for s in specials
                )
                if not ends_in_part and not text.startswith(specials, at):
                    return start[0]
                if not stand_ins:
                    stand_ins.update(zip(firsts, self.unused_characters(len(firsts)), strict=True))
                return stand_ins[start[0]]

            return starts.sub(stand_in, text)

        data = {name: self.variables[name] for name in ("tools", "documents")}
        messages, data = _rewrite_texts([self.messages, data], disguise)
        chat = Chat(self.template, messages, {**self.variables, **data})
        return chat, {stand_in: char for char, stand_in in stand_ins.items()}


@lru_cache(maxsize=20)
def _beginnings(specials: tuple[str, ...]) -> tuple[list[str], re.Pattern[str], int]:
    """Their first characters, a pattern that finds those, and the length of the longest."""
    firsts = sorted({special[0] for special in specials})
    starts = re.compile("|".join(map(re.escape, firsts)) or "(?!)")
    return firsts, starts, max(map(len, specials), default=0)


def make_chat(
    name: str,
    config: Mapping[str, Any],
    messages: Sequence[Message],
    add_generation_prompt: bool,
    variables: Mapping[str, Any],
) -> Chat:
    """`config` is a model's `tokenizer_config.json`, and `name` is for error messages."""
    template = config.get("chat_template")
    if isinstance(template, list):
        template = {each["name"]: each["template"] for each in template}
    if isinstance(template, dict):
        wanted = "tool_use" if variables.get("tools") is not None else "default"
        template = template.get(wanted, template.get("default"))
    if not isinstance(template, str):
        raise ValueError(
            f"{name} has no chat template. Chat models, such as smollm2, come with one, "
            "and `with_template(chat=...)` gives a tokenizer one of your own"
        )
    tokens = {key: text for key in config if (text := named_token(config, key)) is not None}
    given = {"tools": None, "documents": None, "add_generation_prompt": add_generation_prompt}
    return Chat(template, _checked(messages), {**given, **tokens, **variables})


def named_token(config: Mapping[str, Any], key: str) -> str | None:
    """The text of a setting such as `eos_token`. Older files wrap it in a mapping."""
    value = config.get(key) if key.endswith("_token") else None
    text = value.get("content") if isinstance(value, dict) else value
    return text if isinstance(text, str) else None


def _rewrite_texts(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A copy of nested lists and mappings, with each string rewritten."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, Mapping):
        return {
            _rewrite_texts(key, rewrite): _rewrite_texts(item, rewrite)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_rewrite_texts(item, rewrite) for item in value]
    return value


def _checked(messages: Sequence[Message]) -> list[Message]:
    example = '{"role": "user", "content": "Hello"}'
    if isinstance(messages, str | Mapping):
        raise TypeError(f"messages must be a list, as in [{example}]")
    checked: list[Message] = []
    for number, message in enumerate(messages, 1):
        has_role = isinstance(message, Mapping) and isinstance(message.get("role"), str)
        if not has_role or not message.keys() & {"content", "tool_calls"}:
            raise ValueError(f"message {number} needs a role and a content, as in {example}")
        thought = next((message[key] for key in REASONING if message.get(key) is not None), None)
        aliased = {"thinking": thought, **message, "reasoning_content": thought}
        checked.append(message if thought is None else aliased)
    if not checked:
        raise ValueError("a chat needs at least one message")
    return checked
