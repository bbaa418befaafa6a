from corefnn.document import Document, Entity


def annotated(text, *entities, id="a", tokens=False):
    """Each mention is a phrase that occurs once in the text, or (phrase, head)."""
    spans, at = [], 0
    for word in text.split():
        at = text.index(word, at) + len(word)
        spans.append((at - len(word), at))
    plain = Document(id, text, tuple(spans) if tokens else None)

    def mention(given):
        words, head = (given, None) if isinstance(given, str) else given
        assert text.count(words) == 1, words
        start = text.index(words)
        head = head and (start + words.index(head), start + words.index(head) + len(head))
        return plain.mention(start, start + len(words), head=head)

    return Document(id, text, plain.tokens, entities=tuple(Entity(tuple(map(mention, e))) for e in entities))


def labelled(labels):
    """One word per label; -1 is no mention."""
    plain = Document("a", "x " * len(labels))
    entities = {}
    for index, label in enumerate(labels):
        if label >= 0:
            entities.setdefault(label, []).append(plain.mention(2 * index, 2 * index + 1))
    return Document("a", plain.text, entities=tuple(Entity(tuple(m)) for m in entities.values()))
