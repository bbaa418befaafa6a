"""A resolved document without its markup, so that "<b>Brandt</b> &amp; Weller" is read as a name."""

from dataclasses import replace

from corefnn.document import Document, Mention
from corefnn.errors import CorefnnError
from corefnn.prose_view import ProseView
from corefnn.text.prose import unmarked


class VisibleText:
    """``document`` has the prose alone, in NFC, with the entities moved to it."""

    def __init__(self, original: Document) -> None:
        mentions = tuple(mention for entity in original.entities or () for mention in entity.mentions)
        # An engine reads a stand-in for inline code, but here it may be a name.
        markup = tuple(replace(each, reads_as=unmarked(original, each.start, each.end)) for each in original.markup)
        self._originals: dict[Mention, Mention] = {}
        self.document = original
        try:
            self._view: ProseView | None = ProseView(replace(original, tokens=None, mentions=mentions, markup=markup))
        except CorefnnError:  # A mention lies outside the prose, so the text was resolved as plain text.
            self._view = None
        if self._view and not self._view.is_original:
            moved = dict(zip(mentions, self._view.document.mentions or (), strict=True))
            self._originals = {new: old for old, new in moved.items()}
            entities = (
                replace(each, mentions=tuple(map(moved.__getitem__, each.mentions))) for each in original.entities or ()
            )
            self.document = replace(self._view.document, entities=tuple(entities))

    def original(self, mention: Mention) -> Mention:
        if self._view is None:
            return mention
        return self._originals.get(mention) or self._view.restore_mention(mention)
