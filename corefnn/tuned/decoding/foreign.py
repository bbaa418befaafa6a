"""Profiles mentions outside English, where our lists of pronouns, titles and nicknames would mislead."""

from corefnn.text.english import penn
from corefnn.text.grammar import Kind, Number
from corefnn.text.names import Declared
from corefnn.text.wording import Phrase
from corefnn.tuned.decoding.profiles import Profile, Profiler
from corefnn.tuned.passage import Passage
from corefnn.tuned.reading import Reading

_GENDERED = {
    "de": ("er ihn", ""),
    "es": ("él", "ella"),
    "fr": ("il", "elle"),
    "it": ("lui egli", "ella"),
    "ja": ("彼", "彼女"),
    "ko": ("", "그녀"),
    "nl": ("hij hem", "haar"),
    "pt": ("ele dele", "ela dela"),
    "ru": ("он", "она её ее ей неё нее ней"),
    "zh": ("他", "她"),
}
"""The forms that can only be "he", and only "she". They serve ``--names`` alone, since things have genders too."""


class ForeignProfiler(Profiler):
    def __init__(self, passage: Passage, reading: Reading, declared: Declared, language: str) -> None:
        super().__init__(passage, reading, declared)
        forms = zip(("he", "she"), _GENDERED.get(language, ()) if declared else (), strict=False)
        self._genders = {form: pronoun for pronoun, own in forms for form in own.split()}

    def _pronoun(self, start: int, end: int, head: int) -> Profile | None:
        gender = self._genders.get("".join(self.words[start:end]).lower(), "")
        is_zero = self.reading.is_zero(start, end)
        if not (gender or is_zero or (end - start == 1 and self.tags[head] in penn.PRONOUNS)):
            return None
        phrase = Phrase(start, end, head, Kind.PRONOUN, possessive=self.tags[head] == "PRP$")
        return Profile(phrase, "", Number.UNKNOWN, self.relations[head], gender)

    def _phrase(self, start: int, end: int, head: int, type: str, person_chance: float) -> Profile:
        """With no name to compare: many languages inflect theirs."""
        profile = super()._phrase(start, end, head, type, person_chance)
        return profile._replace(name=None, number=Number.UNKNOWN, pronouns=profile.pronouns if profile.declared else "")
