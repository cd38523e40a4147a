"""What the actors of every Foundry system share."""

import operator
from collections.abc import Callable, Collection

from tiltyard.domain.engine.reading.spelling import whole_number
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Armory, Contents, entries_of
from tiltyard.domain.files.importing.node import Node

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda total, amount: amount,
}
"""In the order that Foundry applies them."""


def system_of(document: Node) -> Node:
    """Foundry called it `data` before version 10."""
    return document["system"] or document["data"]


def actors(root: Node, mark: str, read: Callable[[Node, Armory], Draft]) -> Contents | None:
    """One actor or a list of them, if any has the field that marks this system."""
    if not any(system_of(actor)[mark] for actor in root):
        return None
    return Contents(entries_of(root, read), warnings=["Biographies, notes and pictures are left out."])


def items_of(actor: Node, *kinds: str) -> list[Node]:
    return [item for item in actor["items"] if item["type"].word in kinds]


def warn_of_other_items(draft: Draft, actor: Node, *used: str) -> None:
    others: dict[str, list[str]] = {}
    for item in actor["items"]:
        if item["type"].word not in used:
            others.setdefault(item["type"].text[:40], []).append(item.name)
    for kind, names in others.items():
        draft.left_out(f"Items of type {kind!r}", names)


class Figures:
    """An actor's numbers as its sheet shows them. An export holds them without its active effects."""

    def __init__(self, actor: Node, ignored_items: Collection[str] = ()) -> None:
        self.system = system_of(actor)
        # Some systems copy an item's effects to the actor, and they count once.
        copied = {_source_item_id(effect) for effect in actor["effects"]} - {""}
        effects = [effect for effect in actor["effects"] if _source_item_id(effect) not in ignored_items]
        for item in actor["items"]:
            if item["_id"].text not in copied and item["_id"].text not in ignored_items:
                effects += [effect for effect in item["effects"] if not effect["transfer"] or effect["transfer"].flag]
        self.unsure: set[str] = set()
        """The paths of figures that an effect changes in a way that only Foundry can work out."""
        self.changes: dict[str, list[tuple[str, Node]]] = {}
        for effect in effects:
            if effect["disabled"].flag:
                continue
            for change in effect["changes"] or effect["system.changes"]:
                key = change["key"].text.lower().removeprefix("system.").removeprefix("data.")
                self.changes.setdefault(key, []).append((effect.name or effect["label"].text, change))

    def number(self, path: str, default: int | None = None) -> int:
        """The figure at this path, with its effects. Those effects are then used up."""
        total = self.system[path].number(default)
        changes = self.changes.pop(path.lower(), [])
        amounts = [(_mode(change), whole_number(change["value"].value)) for _, change in changes]
        for mode, operation in _OPERATIONS.items():
            for amount in (amount for stated, amount in amounts if stated == mode and amount is not None):
                total = max(min(operation(total, amount), 10**9), -(10**9))
        if any(mode not in _OPERATIONS or amount is None for mode, amount in amounts):
            self.unsure.add(path.lower())
        return total

    def warn_of_unused_effects(self, draft: Draft) -> None:
        unused = (f"{name} ({change['key'].text})" for changes in self.changes.values() for name, change in changes)
        draft.left_out("Active effects", unused)


def _source_item_id(effect: Node) -> str:
    return effect["origin"].text.partition("Item.")[2].partition(".")[0]


def _mode(change: Node) -> str:
    mode = (change["mode"] or change["type"]).word or "add"
    return _MODES.get(mode, mode)
