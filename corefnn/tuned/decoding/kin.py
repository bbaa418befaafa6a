"""Remembers whose father, wife or daughter each entity has been called."""

from collections import Counter, defaultdict

from corefnn.text.names import Name
from corefnn.tuned.decoding.entity import Growing

_ONE_EACH = frozenset({"father", "mother", "husband", "wife"})
_SPOUSES = {"mr": ("mrs", "wife"), "mrs": ("mr", "husband")}
"""By a person's title, the title and the role of whoever they are married to."""


class Kin:
    def __init__(self) -> None:
        self._roles: dict[tuple[Growing, Growing], Counter[str]] = defaultdict(Counter)  # by owner and relative
        self._holders: dict[tuple[Growing, str], Counter[Growing]] = defaultdict(Counter)  # by owner and role
        self._named: dict[Name, Growing] = {}

    def add(self, owner: Growing, role: str, relative: Growing) -> None:
        self._roles[owner, relative][role] += 1
        self._holders[owner, role][relative] += 1

    def add_name(self, name: Name, entity: Growing) -> None:
        self._named[name] = entity

    def rules_out(self, owner: Growing, role: str, relative: Growing) -> bool:
        """Nobody is their own sister, and a man's wife isn't his daughter."""
        if owner is relative:
            return True
        if spouse := self._spouse(owner, role):
            return relative is not spouse and bool(relative.character)
        roles = self._roles.get((owner, relative))
        return roles is not None and 2 * roles[role] < roles.total()

    def only(self, owner: Growing, role: str) -> Growing | None:
        """For a role with one holder: Mrs. Hale for Mr. Hale's wife, or else whoever has had it most often."""
        holders = self._holders.get((owner, role)) if role in _ONE_EACH else None
        return self._spouse(owner, role) or (holders.most_common(1)[0][0] if holders else None)

    def described_before(self, name: Name) -> Growing | None:
        """At the first "Mrs. Hale", whoever has been only Mr. Hale's wife so far."""
        if name in self._named or name.title not in _SPOUSES:
            return None
        title = _SPOUSES[name.title][0]
        partner = self._named.get(Name(title, name.words))
        holder = self.only(partner, _SPOUSES[title][1]) if partner else None
        return holder if holder and not holder.names else None

    def _spouse(self, owner: Growing, role: str) -> Growing | None:
        for name in sorted(owner.names):
            title, its_role = _SPOUSES.get(name.title, ("", None))
            if role == its_role and (spouse := self._named.get(Name(title, name.words))):
                return spouse
        return None
