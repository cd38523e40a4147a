"""What a game system knows of its sheets outside play: as they are read from a file, and carried on in a campaign."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

Document = dict[str, Any]
"""An encounter file or a part of one, in plain values."""
NearMiss = tuple[str, str]
"""A field that holds a likely slip, such as a misspelled skill, and the problem in words."""


@dataclass(frozen=True, kw_only=True)
class Belongings:
    """One list of the file. Each entry has an `id` and a `name`, and `party = true` if it is the party's."""

    scene_fields: tuple[str, ...] = ()
    """The fields that say where an entry stands in one encounter, and do not go on."""
    returning: Callable[[Document, Document], Document] = lambda carried, stated: carried | stated
    """An entry that comes on from an earlier encounter, and that the next file states again."""


@dataclass(frozen=True, kw_only=True)
class SheetRules:
    """Every part is optional."""

    near_misses_in_setup: Callable[[Any], Iterable[NearMiss]] = lambda setup: ()
    near_misses_in_command: Callable[[Any], Iterable[NearMiss]] = lambda command: ()
    near_misses_in_upkeep: Callable[[Any, Any], Iterable[NearMiss]] = lambda game, command: ()
    """The first near miss is refused. None of the three is asked when a log is replayed, so all may grow stricter."""

    as_stated: Callable[[Document], Document] = lambda sheet: sheet
    """A sheet as a file has it, unchecked, less whatever its stated figures overrule."""
    questions: Mapping[str, str] = field(default_factory=dict)
    """How to ask for a figure that a sheet gives as "?", by its field: `count`, `weapons.skill` or `weapons.*`.

    `{key}` stands for the figure's own key, and `{name}` for the name of the entry that holds it.
    """
    free_text: tuple[str, ...] = ()
    """The fields beside `name`, `side` and `notes` in which a "?" is only text."""
    placement: tuple[str, ...] = ()
    """The fields of a sheet that refer to one encounter's map or combatants, and would be refused in another."""
    condition: tuple[str, ...] = ()
    """The fields that say how a combatant enters one fight, such as wounds. A played sheet is shelved without them."""
    reference: Callable[[], object] = lambda: None
    """What a client's forms for a file need to know, beyond what the fields' own types say."""

    system: str = ""
    """The game system. A party can go on into any rule set that names the same one."""
    returning: Callable[[Document, Document], Document] = lambda carried, stated: carried | stated
    """The sheet of a character who comes on from the last encounter, and whom the next file states again."""
    edited: Callable[[Document], Document] = lambda sheet: sheet
    """A carried sheet that the GM's changes were laid over, less whatever refers to something that it has lost."""
    points: tuple[str, ...] = ()
    """The figures that play earns and spends, by path, with * for any entry: `artha.*`. An edit adds its difference."""
    harm: tuple[str, ...] = ()
    """The same for harm and wear, as a figure or a list. An edit that leaves none heals what came since too."""
    handed_on: tuple[str, ...] = ()
    """The fields whose items can change hands: a list, a table or a lone item. An edit to an item follows it."""
    id_lists: Mapping[str, str] = field(default_factory=dict)
    """For each list of the file whose entries name combatants, the field that holds their ids."""
    side_fields: tuple[str, ...] = ()
    """The fields of the file that name a side."""
    belongings: Mapping[str, Belongings] = field(default_factory=dict)
    """The lists of the file in which the party can own an entry, such as a vehicle."""
    session_fields: tuple[str, ...] = ()
    """The fields of the file that go on from one encounter to the next, until a new session starts."""
