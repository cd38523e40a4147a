"""Random play: bots' answers, mixed with every kind of command made up from its type, legal or not."""

from contextlib import suppress

from msgspec import inspect as types

from tests.kit import EXAMPLES, plain
from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, GmCommand
from tiltyard.domain.engine.core.prompts import prompt_of
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.log.referee import bot_answer

ALL_EXAMPLES = sorted(path.stem for path in EXAMPLES.glob("*.toml"))


def _words(value):
    if isinstance(value, dict):
        return [word for pair in value.items() for part in pair for word in _words(part)]
    if isinstance(value, list):
        return [word for item in value for word in _words(item)]
    return [value] if isinstance(value, str) else []


class Mischief:
    def __init__(self, game, rng, leave_out=()):
        self.game, self.rng = game, rng
        self.kinds = [
            k for k in (*TABLE_COMMANDS, *game.rules.commands * 3) if k.__struct_config__.tag not in leave_out
        ]
        self.vocabulary = sorted({word for word in _words(plain(game.view("gm").game)) if len(word) < 30})
        self.refused = self.accepted = 0

    def step(self):
        game, before = self.game, self.game.table
        try:
            if game.open_asks() and self.rng.random() < 0.45:
                self._answer()
            else:
                self._invent()
            self.accepted += 1
        except Refusal as refusal:
            assert game.table is before, "a refusal changed the state"
            assert refusal.message
            self.refused += 1

    def _answer(self):
        game, rng = self.game, self.rng
        ask = rng.choice(game.open_asks())
        prompt = prompt_of(game.rules, game.table, ask)
        if prompt.choices and rng.random() < 0.3:
            with suppress(Refusal):
                game.send(ask.seat, rng.choice(prompt.choices).command, ask.id)
        elif rng.random() < 0.7:
            with suppress(Refusal):
                game.send(ask.seat, bot_answer(game.rules, game.view(ask.seat).game, prompt, rng), ask.id)
        else:
            try:
                game.send(ask.seat, prompt.default, ask.id)
            except Refusal as refusal:
                raise AssertionError(f"the default of {prompt} was refused: {refusal}") from None

    def _invent(self):
        game, rng = self.game, self.rng
        kind = rng.choice(self.kinds)
        command = self._value(types.type_info(kind), "")
        if kind.needs_text:
            command["text"] = "Because."
        asks = [ask for ask in game.open_asks() if ask.kind in kind.answers] or game.open_asks()
        ask = rng.choice(asks) if asks else None
        seat = "gm" if issubclass(kind, GmCommand) else game.table.seat_of(str(command.get("combatant")))
        if ask and kind.answers:
            seat = ask.seat
            command |= {"combatant": ask.combatant} if "combatant" in command else {}
        elif rng.random() < 0.3:
            seat = rng.choice([*game.table.house.seats, "spectator"])
        game.send(seat, command, ask.id if ask else "")

    def _value(self, kind, name):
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

    def _text(self, kind, name):
        rng, game = self.rng, self.game
        if name == "prompt" and game.open_asks():
            return rng.choice(game.open_asks()).id
        if name == "seat":
            return rng.choice(list(game.table.house.seats))
        if name in ("combatant", "target", "foes", "helpers", "ally") or rng.random() < 0.25:
            return rng.choice([*game.table.house.names, *game.table.house.names, "nobody"])
        if name in ("orders", "value"):
            return rng.choice([*game.rules.kinds, "roll", "0123456789abcdef"])
        if kind.pattern and "BGW" in kind.pattern:
            return rng.choice(["B1", "B4", "G6", "W9"])
        return rng.choice(self.vocabulary)
