"""The character map skips most of a text. It must skip nothing that `tokenizers` rewrites."""

import base64
import json
import random

import pytest
from tokenizers.normalizers import Precompiled

from tokenbook.formats.charsmap import Charsmap
from tokenbook.formats.downloads import tokenizer_file

# Characters that are rewritten, that join, and that do neither, in each length of UTF-8.
CHARACTERS = (
    "ae< \n\r\t©ª\xa0и\u0301\u0306\u0338\u064e\u0653\u0627\u0600\u0890\u0d4e\u200c\u200d\ufe0f"
    "क\u093c\u093e\u094d\u0958\u0e33か\u3099ｶ\uff9e\u1100\u1161\u11a8가中，ﬁ≠𝐀👩🇩\U0001d165\U000110bd"
)


@pytest.mark.parametrize("name", ["t5", "xlm-r"])
def test_rows_of_awkward_characters(name):
    part = json.loads(tokenizer_file(name).read_bytes())["normalizer"]
    encoded = part["precompiled_charsmap"]
    ours, theirs = Charsmap(encoded), Precompiled(base64.b64decode(encoded))
    rng = random.Random(0)
    for _ in range(20_000):
        text = "".join(rng.choices(CHARACTERS, k=rng.randint(1, 6)))
        assert ours(text) == theirs.normalize_str(text), ascii(text)
