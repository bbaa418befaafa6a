"""Entities across documents, in SQLite.

`reading` finds a document's named entities, `joining` chooses the stored entity that each one is, and `store` keeps
them. `names` compares names for the first two, and `Index` runs all three.
"""

from corefnn.index.collection import Index, IndexedEntity, IndexedMention

__all__ = ["Index", "IndexedEntity", "IndexedMention"]
