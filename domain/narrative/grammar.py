"""Names in sentences: "Vex takes aim", but "Dock guards take aim"."""

import re
from typing import NamedTuple

from tiltyard.domain.engine.api import Names, Plural
from tiltyard.events.narrative.sheets import Profile

_PLURAL_NOUN = re.compile(r"([^s]s|men|people|police|folk)( of .*|[^a-z]*| \(.*)$", re.IGNORECASE)
_IRREGULAR = {"is": "are", "has": "have", "does": "do", "goes": "go", "tries": "try", "misses": "miss"}


class Subject(NamedTuple):
    """`f"{subject:takes}"` is the name and that verb, made to agree. `f"{subject:'s}"` is the possessive."""

    name: str
    plural: bool = False

    def does(self, verb: str) -> str:
        return _IRREGULAR.get(verb, verb.removesuffix("s")) if self.plural else verb

    def __format__(self, verb: str) -> str:
        if verb == "'s":
            return self.name + ("'" if self.plural and self.name.endswith("s") else verb)
        return f"{self.name} {self.does(verb)}" if verb else self.name


def the(profile: Profile) -> Subject:
    """Only a group's name is read for its number, so James stays singular, and so does a Street gang."""
    several = profile.count > 1 or profile.crowd > 1
    return Subject(profile.name, several and _PLURAL_NOUN.search(profile.name) is not None)


def named(names: Names, combatant: str) -> Subject:
    name = names.get(combatant, "")
    return Subject(str(name), isinstance(name, Plural))


def named_after(profile: Profile, what: str) -> str:
    """The name of a modifier that comes from someone: "Vex's help"."""
    whose = the(profile)
    return format(whose._replace(name=whose.name[:60]), "'s") + f" {what}"
