"""Plays a seat in the terminal.

At a prompt, type a choice's number or an answer in words, or press Enter for the default. At any time:
  look          the state of play
  say WORDS     chat
  why N         why line #N came out as it did
  try N {...}   what #N would come to with that ruling, as JSON. Nothing is played
  bot           have a bot answer this prompt
  roll FIELDS   roll unasked: roll pool=yygpp, roll skill=stealth difficulty=3, roll ability=sword ob=2
  next          go to your next prompt, if you owe several
  !COMMAND      any command, with fields as name=value and then its words: !unlock, !take_back, !flee,
                and for the GM !rewind to=12 Wrong target, !end Time is up, !open
  {...}         any command, as JSON
  quit

example:
  tiltyard play 'http://127.0.0.1:8765/#TOKEN'
"""

import asyncio
import secrets
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from threading import Thread
from typing import Any

import msgspec

from tiltyard.clients.cli.console import Failure, show, warn
from tiltyard.clients.cli.remote import seat_at, talk
from tiltyard.clients.cli.reviewing.explain import lines_of
from tiltyard.clients.client import Client
from tiltyard.clients.wire import Refused
from tiltyard.domain.engine.core.commands import Command, Declaration, GiveFaces
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection.explain import Explanation
from tiltyard.domain.engine.projection.summary import summary
from tiltyard.domain.engine.prompts.asking import RollDetail
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.server.protocol.messages import Explain, Preview
from tiltyard.server.protocol.reading import AnyPrompt, bot_command

_HELP = (__doc__ or "").split("\n\n")[1].split("\n")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK")


def run(args: Namespace) -> None:
    talk(_play_seat(seat_at(args.link, recent=30)))


async def _play_seat(client: Client) -> None:
    async with client:
        if (rules := client.view.rules) not in rule_set_names():
            raise Failure(f"This Tiltyard has no rule set {rules!r}. Upgrade it, or open the link in a browser.")
        client.patience = float("inf")
        terminal = Terminal(client)
        seat = client.view.seats.get(client.seat)
        if seat and not (seat.added_entropy or client.view.seeded):
            with suppress(Refused):
                await client.send({"type": "add_entropy", "value": secrets.token_hex(16)})
        terminal.catch_up(look=True)
        watching, typing = asyncio.create_task(terminal.follow_server()), asyncio.create_task(terminal.read_lines())
        try:
            done, _ = await asyncio.wait((watching, typing), return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            watching.cancel()
            typing.cancel()
            show(f"Your receipt, for `tiltyard verify`: {client.seq}:{client.head}")


class Terminal:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.rules = rule_set(client.state["rules"])
        self.shown_up_to = 0
        self.shown_prompt: AnyPrompt | None = None

    async def follow_server(self) -> None:
        client = self.client
        while True:
            seen = client.head, client.connected
            await client.until(lambda: (client.head, client.connected) != seen)  # noqa: B023
            if client.connected != seen[1]:
                warn("Connected again." if client.connected else "The connection is down. Trying again...")
            self.catch_up()

    def catch_up(self, look: bool = False) -> None:
        client = self.client
        for entry in client.entries:
            if entry.seq > self.shown_up_to:
                show(*(f"#{entry.seq}  {line.text}" for line in entry.story))
        self.shown_up_to = client.seq
        if look:
            show("", *summary(self.rules, client.view), *self.rules.key, "Type `help` for what you can do.")
        still_open = self.shown_prompt and any(prompt.id == self.shown_prompt.id for prompt in client.prompts)
        if look or not still_open:
            self.show_prompt(next(iter(client.prompts), None))

    def show_prompt(self, prompt: AnyPrompt | None) -> None:
        self.shown_prompt = prompt
        if prompt is None:
            return
        show("", f"> {prompt.text}")
        for number, choice in enumerate(prompt.choices, 1):
            show(f"  {number:>2}. {choice.label}{'  (Enter)' if choice.command == prompt.default else ''}")
        if isinstance(prompt.detail, RollDetail):
            show(f"  Type a face for each of: {', '.join(prompt.detail.dice)}. Enter has the server roll.")
            for die, faces in prompt.detail.faces.items():
                if not faces[0].isdigit():
                    show(f"  {die}: {', '.join(f'{n}={face}' for n, face in enumerate(faces, 1))}")

    async def read_lines(self) -> None:
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def read() -> None:
            # Unbuffered, since a daemon thread that holds the buffer's lock would abort the interpreter at exit.
            with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keys:
                for line in keys:
                    loop.call_soon_threadsafe(lines.put_nowait, line.decode(errors="replace").strip())
                loop.call_soon_threadsafe(lines.put_nowait, None)

        Thread(target=read, daemon=True).start()
        while (line := await lines.get()) not in (None, "quit", "exit"):
            try:
                await self.handle_line(str(line))
            except (Refused, Refusal, msgspec.DecodeError, RecursionError) as refusal:
                show(f"No: {refusal}")
            self.catch_up()

    async def handle_line(self, line: str) -> None:
        client, prompt = self.client, self.shown_prompt
        word, _, rest = line.partition(" ")
        if word in ("help", "?"):
            show(*_HELP)
        elif line == "look":
            self.catch_up(look=True)
        elif word == "say":
            await client.send({"type": "say", "text": rest})
        elif word == "why":
            show(*lines_of(msgspec.convert(await client.ask(Explain(self.line_number(word, rest))), Explanation)))
        elif word == "try":
            number, _, ruling = rest.strip().partition(" ")
            correction = msgspec.json.decode(ruling or "{}", type=dict[str, object])
            show(*_dry_run_lines(await client.ask(Preview(None, self.line_number(word, number), correction))))
        elif word == "roll" and "=" in rest:
            await self.handle_line(f"!roll_dice {rest}")
        elif line.startswith(("{", "!")):
            document = msgspec.json.decode(line) if line.startswith("{") else self.command_fields(line[1:])
            command = convert(document, self.rules.seat_command_type)
            await client.send(command, prompt.id if prompt else None)
        elif prompt is None:
            show("You owe nothing just now. Type `help` for what you can do.")
        elif line == "next":
            ids = [each.id for each in client.prompts]
            self.show_prompt(client.prompts[(ids.index(prompt.id) + 1) % len(ids)])
        else:
            await client.send(self.answer(prompt, line), prompt.id)

    def line_number(self, word: str, typed: str) -> int:
        number = typed.strip().removeprefix("#")[:9]
        if not (number.isdecimal() and 0 < int(number) <= self.client.seq):
            raise Refusal("no_such_commit", f"Type `{word}` and a line's number, from 1 to {self.client.seq}.")
        return int(number)

    def command_fields(self, line: str) -> dict[str, str]:
        """`rewind to=12 Wrong target` as fields. `combatant` goes without saying for a seat that plays only one."""
        client, (kind, *words) = self.client, line.split() or [""]
        fields = {"type": kind}
        mine = [combatant for combatant, seat in client.view.control.items() if seat == client.seat]
        declarations = [each.__struct_config__.tag for each in self.rules.commands if issubclass(each, Declaration)]
        if len(mine) == 1 and kind in declarations:
            fields["combatant"] = mine[0]
        while words and "=" in words[0]:
            name, _, value = words.pop(0).partition("=")
            fields[name] = value
        return {"text": " ".join(words), **fields}

    def answer(self, prompt: AnyPrompt, line: str) -> Command:
        if not line:
            return prompt.default
        if line == "bot":
            return bot_command(self.client.view, prompt, Random())
        if isinstance(prompt.detail, RollDetail):
            faces = line.replace(",", " ").split()
            if not all(face.isdecimal() and len(face) < 4 for face in faces):
                raise Refusal("wrong_dice", "Type each face as a number, with spaces between.")
            return GiveFaces(tuple(map(int, faces)))
        if line in map(str, range(1, len(prompt.choices) + 1)):
            return prompt.choices[int(line) - 1].command
        if prompt.kind not in self.rules.kinds:
            raise Refusal("bad_command", "Press Enter to go on.")
        return self.rules.parse(prompt, line)


def _dry_run_lines(tried: dict[str, Any]) -> Iterator[str]:
    yield "What stood:" if tried["settled"] else "What stands, if every open question gets its default:"
    yield from (f"    {line}" for line in tried["stood"])
    yield from tried["changes"]
    for outcome in tried["outcomes"]:
        yield f"{outcome['chance']:.1%}, {'the same result' if outcome['same'] else 'another result'}:"
        yield from (f"    {line}" for line in (outcome["assumes"], *outcome["story"], outcome["then"]) if line)
        if outcome["afterwards"]:
            yield f"    {outcome['afterwards']['text']}"
