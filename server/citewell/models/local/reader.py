"""How a local model reads text: its tokenizer, length limit and prompts, for both runtimes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tokenizers import Encoding, Tokenizer

# A query may fill this share of a reranker's window. The rest is kept for the passage.
_QUERY_SHARE = 0.25


@dataclass(frozen=True)
class Reader:
    """The tokenizer neither pads nor truncates, so one copy serves counting and encoding."""

    tokenizer: Tokenizer
    window: int
    query_prompt: str = ""
    passage_prompt: str = ""

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = json.loads((folder / "reader.json").read_bytes())
        return cls(Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes()), **settings)

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        settings = {name: value for name, value in vars(self).items() if name != "tokenizer"}
        (folder / "reader.json").write_text(json.dumps(settings))

    @property
    def max_tokens(self) -> int:
        prompt = max(self.count(self.query_prompt), self.count(self.passage_prompt))
        return self._room(is_pair=False) - prompt

    def count(self, text: str) -> int:
        return len(self._split(text))

    def clip_query(self, query: str) -> str:
        offsets = self.tokenizer.encode(query, add_special_tokens=False).offsets
        limit = int(self.window * _QUERY_SHARE)
        return query if len(offsets) <= limit else query[: offsets[limit - 1][1]]

    def encode(self, text: str) -> Encoding:
        tokens = self._split(text)
        tokens.truncate(self._room(is_pair=False))
        return self.tokenizer.post_process(tokens)

    def encode_pair(self, clipped_query: str, passage: str) -> Encoding:
        first, second = self._split(clipped_query), self._split(passage)
        second.truncate(self._room(is_pair=True) - len(first))
        return self.tokenizer.post_process(first, second)

    def _room(self, *, is_pair: bool) -> int:
        return self.window - int(self.tokenizer.num_special_tokens_to_add(is_pair))

    def _split(self, text: str) -> Encoding:
        # Unlike `encode`, this skips the offsets and releases the GIL.
        return self.tokenizer.encode_batch_fast([text], add_special_tokens=False)[0]
