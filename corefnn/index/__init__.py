"""Entities across documents, in SQLite.

`Index`, in `collection`, adds a resolved document in these steps:

1. `visible` hides its markup. `uses` finds its names, which `cleaning` cuts out of their mentions.
2. `entity_types` types them, `grouping` puts together those of one entity, and `referents` sums up each group.
3. `joining` chooses the stored entity that each group is, and `store` keeps it.

`names` compares two names for all of these, with the lists in `words`.
"""

from corefnn.index.collection import Index, IndexedEntity, IndexedMention

__all__ = ["Index", "IndexedEntity", "IndexedMention"]
