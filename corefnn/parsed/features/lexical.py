"""The lexical features of Rahman & Ng, ACL 2011: pairs of words, backed off to entity labels."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from corefnn.parsed.attributes import Mentions
from corefnn.parsed.features import pairs
from corefnn.parsed.features.templates import mix
from corefnn.text.grammar import Kind

NAMES = ("word pair", "word pair with entity labels")
_UNSEEN, _SAME, _SUBSAME = 101, 102, 103  # above every entity label
_FIRST_PRONOUN = 200  # and above those
_ALL_OF_ONE = 2  # the least value of `pairs.shared_words` at which one's words are among the other's


class Lexical(nn.Module):
    seen: Tensor

    def __init__(self, buckets: int) -> None:
        super().__init__()
        self.buckets = buckets
        self.pronoun_lemmas = False
        """Whether all cases of a pronoun are one word."""
        self.register_buffer("seen", torch.zeros(1, dtype=torch.int32))
        self.register_load_state_dict_pre_hook(Lexical._make_room)

    def weight_layout(self) -> object:
        return _UNSEEN, _SAME, _SUBSAME, _ALL_OF_ONE

    def learn(self, tables: Iterable[Mentions[Tensor]]) -> None:
        """Remember the training phrases. A tenth of the common nouns are held back, to train the UNSEEN feature."""
        kept = [m.string[(m.kind != Kind.NOMINAL) | (m.string % 10 != 0)].to(self.seen) for m in tables]
        self.seen = torch.cat([self.seen, *kept]).unique()

    def mention_parts(self, m: Mentions[Tensor]) -> Tensor:  # [M, 2]
        """Each mention's word, 0 if unseen, and its entity label, 0 if it is not a named entity."""
        string = m.string.int()
        seen = self.seen[torch.searchsorted(self.seen[:-1], string)] == string
        is_name = m.kind == Kind.NAME
        head = (
            torch.where(m.pronoun > 0, _FIRST_PRONOUN + m.pronoun, m.head_word) if self.pronoun_lemmas else m.head_word
        )
        return torch.stack([torch.where(is_name, m.string, head) * seen, m.entity_label * is_name], 1)

    def pair_indices(self, k: Tensor, j: Tensor, codes: Tensor) -> tuple[Tensor, Tensor]:  # [M, K, 2] each
        """The features' buckets and whether they are present, from ``[M, 1, 2]`` and ``[M, K, 2]``."""
        (k_word, k_label), (j_word, j_label) = k.unbind(-1), j.unbind(-1)
        same_string = codes[..., pairs.AXIS["same_string"]].long()
        neither_seen = (j_word == 0) & (k_word == 0)
        words = self._bucket(j_word, torch.where(neither_seen, _UNSEEN + same_string, k_word), 0)

        j_backed_off = torch.where(j_label > 0, j_label, j_word)
        k_backed_off = torch.where(k_label > 0, k_label, k_word)
        among = (codes[..., pairs.AXIS["shared_words"]] >= _ALL_OF_ONE) & (j_label == k_label)
        relation = torch.where(same_string > 0, _SAME, torch.where(among, _SUBSAME, k_label))
        labels = self._bucket(j_backed_off, torch.where((j_label > 0) & (k_label > 0), relation, k_backed_off), 1)

        has_words = (j_word == 0) == (k_word == 0)
        has_labels = ((j_label > 0) | (k_label > 0)) & (j_backed_off > 0) & (k_backed_off > 0)
        return torch.stack([words, labels], -1), torch.stack([has_words, has_labels], -1)

    def new_indices(self, k: Tensor) -> Tensor:  # [M, 1]
        return self._bucket(k[:, :1], k[:, :1], 2)

    def _bucket(self, first: Tensor, second: Tensor, salt: int) -> Tensor:
        return (mix(mix(first, salt) + second, salt) & self.buckets - 1).int()

    def _make_room(self, state: dict[str, Tensor], prefix: str, *_: Any) -> None:
        if f"{prefix}seen" in state:
            self.seen = self.seen.new_empty(len(state[f"{prefix}seen"]))
