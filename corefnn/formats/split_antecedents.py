"""CorefUD's ``SplitAnte`` attribute: ``e1<e3,e2<e3`` says that a mention of e3 sums up the entities e1 and e2."""

import warnings
from collections import defaultdict
from collections.abc import Sequence

from corefnn.document import Document, Entity, Group, Mention, Span
from corefnn.errors import CorefnnWarning
from corefnn.formats.building import brief
from corefnn.formats.corefud import Node, attribute


def read_groups(nodes: Sequence[Node], document: Document, file: str) -> tuple[Group, ...] | None:
    """The document's split antecedents, or None if it marks none."""
    entities = {entity.id: entity for entity in document.entities or ()}
    groups = []
    for node in nodes:
        value = attribute(node.cells[9], "SplitAnte") or attribute(node.cells[9], "Split") or ""
        parts_of = defaultdict(list)
        for link in filter(None, value.split(",")):
            part, _, whole = link.partition("<")
            parts_of[whole.partition(":")[0]].append(part)
        for whole, parts in parts_of.items():
            mention = _mention_at(node, entities.get(whole))
            if mention is None or not entities.keys() >= set(parts):
                message = f"{file}:{node.line}: ignoring SplitAnte={brief(value)}, which doesn't fit the entities"
                warnings.warn(message, CorefnnWarning, stacklevel=2)
                continue
            members = sorted({_nearest(entities[part], mention) for part in parts})
            groups.append(Group(mention.start, mention.end, tuple(members)))
    return tuple(groups) or None


def _mention_at(node: Node, entity: Entity | None) -> Mention | None:
    """The entity's mention that the word is in: of several, the one that starts last."""
    start, end = node.span
    around = [
        mention for mention in (entity.mentions if entity else ()) if mention.start <= start <= end <= mention.end
    ]
    return around[-1] if around else None


def _nearest(entity: Entity, anaphor: Mention) -> Span:
    """The entity's last mention before the anaphor, or its first if the anaphor comes before them all."""
    earlier = [mention for mention in entity.mentions if mention.start < anaphor.start]
    nearest = earlier[-1] if earlier else entity.mentions[0]
    return nearest.start, nearest.end
