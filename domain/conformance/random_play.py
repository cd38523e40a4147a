"""Random play: bots' answers, mixed with every kind of command made up from its type, legal or not."""

import re
from collections.abc import Collection
from random import Random
from typing import Any

from msgspec import inspect as types
from msgspec import to_builtins

from tiltyard.domain.conformance.sandbox import Nonconformity, Sandbox
from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, GmCommand, Leave
from tiltyard.domain.engine.core.refusal import BrokenRule, Refusal
from tiltyard.events.base import GM, SPECTATOR


def _words_in(value: object) -> list[str]:
    if isinstance(value, dict):
        return _words_in([*value, *value.values()])
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words_in(item)]
    return [value] if isinstance(value, str) else []


class RandomPlayer:
    def __init__(self, game: Sandbox, rng: Random, leave_out: Collection[str] = ()) -> None:
        """`leave_out` names the commands that it never makes up."""
        self.game, self.rng = game, rng
        # A table that the group has left rightly asks nobody anything, so no play would follow.
        at_the_table = [kind for kind in TABLE_COMMANDS if kind is not Leave]
        mostly_the_game_s = (*at_the_table, *game.rules.commands * 3)
        self.kinds = [kind for kind in mostly_the_game_s if kind.__struct_config__.tag not in leave_out]
        in_view = _words_in(to_builtins(game.projection(GM).view().game))
        self.vocabulary = sorted({word for word in in_view if len(word) < 30}) or ["nothing"]
        self.refused = self.accepted = 0

    def step(self) -> None:
        try:
            if self.game.open_asks() and self.rng.random() < 0.45:
                self._answer()
            else:
                self._invent()
            self.accepted += 1
        except BrokenRule:
            raise
        except Refusal:
            self.refused += 1

    def _answer(self) -> None:
        game, rng = self.game, self.rng
        ask = rng.choice(game.open_asks())
        prompt = game.prompt_for(ask)
        if prompt.choices and rng.random() < 0.3:
            game.send(ask.seat, rng.choice(prompt.choices).command, ask.id)
        elif rng.random() < 0.7:
            game.send(ask.seat, game.projection(ask.seat).draft(prompt, rng), ask.id)
        else:
            try:
                game.send(ask.seat, prompt.default, ask.id)
            except Refusal as refusal:
                raise Nonconformity(f"The default of prompt {ask.id} is refused: {refusal}") from None

    def _invent(self) -> None:
        game, rng = self.game, self.rng
        kind = rng.choice(self.kinds)
        command = self._value(types.type_info(kind), "")
        if kind.needs_text:
            command["text"] = "Because."
        asks = [ask for ask in game.open_asks() if ask.kind in kind.answers] or game.open_asks()
        ask = rng.choice(asks) if asks else None
        seat = GM if issubclass(kind, GmCommand) else game.table.seat_of(str(command.get("combatant")))
        if ask and kind.answers:
            seat = ask.seat
            command |= {"combatant": ask.combatant} if "combatant" in command else {}
        elif rng.random() < 0.3:
            seat = rng.choice([*game.table.house.seats, SPECTATOR])
        game.send(seat, command, ask.id if ask else "")

    def _value(self, kind: types.Type, name: str) -> Any:
        """A value of this type, for a field of this name. Most are plausible, and some are at the type's limits."""
        rng, table = self.rng, self.game.table
        match kind:
            case types.Metadata():
                return self._value(kind.type, name)
            case types.UnionType():
                return self._value(rng.choice(kind.types), name)
            case types.StructType():
                wanted = [field for field in kind.fields if field.required or rng.random() < 2 / (2 + len(kind.fields))]
                tag = {kind.tag_field: kind.tag} if kind.tag else {}
                return tag | {field.encode_name: self._value(field.type, field.name) for field in wanted}
            case types.LiteralType():
                return rng.choice(kind.values)
            case types.EnumType():
                return rng.choice(list(kind.cls)).value
            case types.BoolType():
                return rng.random() < 0.5
            case types.IntType() if name in ("to", "commit", "challenge"):
                return rng.choice([rng.randint(1, table.seq + 1), max(table.seq - 2, 1), *table.house.disputes])
            case types.IntType():
                low, high = -9 if kind.ge is None else kind.ge, 2**70 if kind.le is None else kind.le
                return rng.choice([low, high, *(min(max(n, low), high) for n in (0, 1, 1, 2, 2, 3, 5))])
            case types.StrType():
                return self._text(kind, name)
            case types.VarTupleType() | types.ListType():
                return [self._value(kind.item_type, name) for _ in range(rng.randint(0, 3))]
            case types.TupleType():
                return [self._value(item, name) for item in kind.item_types]
            case types.DictType() if name in ("command", "correction"):
                return self._value(types.type_info(rng.choice(self.game.rules.commands)), "")
            case types.DictType():
                return {self._value(kind.key_type, name): self._value(kind.value_type, name) for _ in range(2)}
        return None

    def _text(self, kind: types.StrType, name: str) -> str:
        rng, game = self.rng, self.game
        if name == "prompt" and game.open_asks():
            return rng.choice(game.open_asks()).id
        if name == "seat":
            return rng.choice(list(game.table.house.seats))
        if name in ("combatant", "target", "foes", "helpers", "ally") or rng.random() < 0.25:
            return rng.choice([*game.table.house.names, *game.table.house.names, "nobody"])
        if name in ("orders", "value"):
            return rng.choice([*game.rules.kinds, "roll", "0123456789abcdef"])
        fitting = [word for word in self.vocabulary if re.search(kind.pattern or "", word)]
        return rng.choice(fitting or self.vocabulary)
