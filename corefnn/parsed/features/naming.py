"""Puts features into words, for explanations."""

from corefnn.parsed import attributes as a
from corefnn.parsed.batch import ParsedBatch
from corefnn.parsed.features import lexical, pairs
from corefnn.parsed.features.templates import MENTION_LEVELS, mention_columns
from corefnn.parsed.syntax.parse import Parse
from corefnn.support.files import printable
from corefnn.text.grammar import Animacy, Determiner, Gender, Kind, Number, Role, SemanticClass

_ENUMS = {
    "kind": Kind,
    "gender": Gender,
    "number": Number,
    "animacy": Animacy,
    "semantic_class": SemanticClass,
    "role": Role,
    "determiner": Determiner,
}
_SIDES = {"k": "mention", "j": "antecedent"}
_ANSWERS = ("no", "yes")


class FeatureNamer:
    """Writes out a feature template with one pair's values, for explanations. It takes a batch of one document."""

    def __init__(self, batch: ParsedBatch, parse: Parse) -> None:
        self.batch, self.parse, self.columns = batch, parse, mention_columns(batch)
        self.words = {a.word_hash(word): word for word in {*parse.forms, *parse.lemmas}}

    def __call__(self, template: str, anaphor: int, column: int) -> str:
        places = {"k": anaphor, "j": int(self.batch.candidates[anaphor, column])}
        if template in lexical.NAMES:
            return printable(f"{template} ({self._head(places['j'])}, {self._head(anaphor)})")
        atoms = []
        for atom in template.split():
            side, _, name = atom.rpartition(".")
            value = self._of_mention(name, places[side]) if side else self._of_pair(name, anaphor, column)
            atoms.append(f"{_SIDES.get(side, '')} {name.replace('_', ' ')} = {value}".strip())
        return printable(" & ".join(atoms)) or "bias"

    def _head(self, mention: int) -> str:
        return self.parse.forms[self.batch.mentions.head[mention]]

    def _of_pair(self, name: str, anaphor: int, column: int) -> str:
        code = int(self.batch.codes[anaphor, column, pairs.AXIS[name]])
        return pairs.VALUES[name][code]

    def _of_mention(self, name: str, mention: int) -> str:
        if name == "word" or (name in ("pronoun", "type") and self.batch.mentions.pronoun[mention]):
            return self._head(mention)
        if name == "type":
            return f"{self._of_mention('kind', mention)} with determiner {self._of_mention('determiner', mention)}"
        value = int(self.columns[name][mention])
        if name in _ENUMS:
            return _ENUMS[name](value).name.lower()
        if name not in MENTION_LEVELS:
            return self.words.get(value, "several words" if value else "none")
        return _ANSWERS[value] if MENTION_LEVELS[name] == 2 else f"level {value}"
