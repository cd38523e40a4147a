"""One seeded run: a player on two devices and the GM tap at random, and every step is checked."""

import json
import os
import re
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from tests import seeding
from tests.live import ROOT, ServerProcess
from tests.web.kit import Club, example
from tests.web.tapper import agreement, choosing
from tests.web.tapper.device import SIZES, Device
from tests.web.tapper.seats import Seats

EXAMPLES = sorted(path.stem for path in (ROOT / "examples").glob("*.toml"))
TIME_TO_READ = 1000
"""Milliseconds on the page's clock before each tap that is meant."""
STEPS_AFTER_THE_END = 10


@dataclass(frozen=True)
class Plan:
    example: str
    size: str
    seed: int
    steps: int
    favourite: str | None = None
    """A pattern for the names of controls to tap more often."""

    def __str__(self):
        flags = f"--example {self.example} --size {self.size} --seed {self.seed} --steps {self.steps}"
        return f"python -m tests.web.tapper {flags}" + (f" --favourite '{self.favourite}'" if self.favourite else "")


@dataclass(frozen=True)
class Fault:
    kind: str
    """One of "console", "refused", "differs", "stray tap" and "main button"."""
    what: str
    plan: Plan
    last_steps: list[str]
    screenshot: Path

    def __str__(self):
        return "\n  ".join([f"{self.kind}: {self.what}", *self.last_steps, f"{self.screenshot}", f"{self.plan}"])


@contextmanager
def evening(browser, plan, prepare=None):
    """With a server of its own, since dice and bots draw on the server's seed."""
    seeding.begin(f"{plan.example} {plan.size} {plan.seed}")
    with tempfile.TemporaryDirectory() as folder, ServerProcess(Path(folder, "log.db")) as server:
        club = Club(browser, server)
        run = Evening(club, plan, prepare)
        try:
            yield run
        finally:
            club.close()
            run.seats.close()


class Evening:
    def __init__(self, club, plan, prepare):
        self.club, self.plan = club, plan
        self.rng = Random(seeding.salt())
        self.steps = []
        self.counts = Counter()
        self.step = self.latest_round = 0
        self._found = []
        self._told = set()
        self._last_used = None
        self._steps_since_the_end = 0
        [other_size] = set(SIZES) - {plan.size}
        self.gm = Device(club, "GM", "gm", plan.size, prepare=prepare)
        self.player = Device(club, "player", "", plan.size, prepare=prepare)
        self.second = Device(club, "second device", "", other_size, dwell=True, prepare=prepare)
        self.devices = [self.gm, self.player, self.second]
        self.seats = Seats(club, example(plan.example))

    def faults(self):
        """Plays the plan, and yields each fault as it is found."""
        self._sit_down()
        while self.step < self.plan.steps:
            self.step += 1
            self._take_a_step()
            self._look_at_every_screen()
            yield from self._found
            self._found.clear()

    # Steps

    def _sit_down(self):
        """A player takes a seat. They and the GM may be asked more than is usual, such as for forfeits or real dice."""
        seats, rng = self.seats, self.rng
        self.player.seat = self.second.seat = rng.choice(seats.players)
        seats.gm.command({"type": "allow_typed_dice", "allowed": True})
        for name in ("gm", self.player.seat):
            usual = seats.gm.view["seats"][name]["orders"]
            orders = [kind for kind in usual if rng.random() < (0.85 if kind == "roll" else 0.4)]
            seats.by_name[name].command({"type": "set_orders", "orders": orders})
        for device in self.devices:
            device.open(seats.by_name[device.seat].token)
            device.call("takeCommands")
        self._seq = -1
        self.counts["encounters"] += 1

    def _take_a_step(self):
        rng, waiting = self.rng, self.seats.waiting()
        self._steps_since_the_end = self._steps_since_the_end + 1 if self.seats.gm.view["ending"] else 0
        if self._steps_since_the_end > STEPS_AFTER_THE_END:
            return self._start_again()
        awaited = {name for name, _ in waiting}
        absent = [(name, prompt) for name, prompt in waiting if name not in ("gm", self.player.seat)]

        steps = [
            *((self._eagerness(device, awaited), partial(self._use, device)) for device in self.devices),
            (6 * bool(absent), lambda: self._play_for(absent)),
            ((1.2 if self.player.seat in awaited else 4) * bool(waiting), self._play_on),
            (0.5, lambda: self._reload(rng.choice(self.devices))),
        ]
        weights, actions = zip(*steps, strict=True)
        return rng.choices(actions, weights)[0]()

    def _eagerness(self, device, awaited):
        """Whoever is asked something taps most, and tends to go on. The GM also rules unasked."""
        names = [control["name"] for control in device.screen["controls"]]
        if self.plan.favourite and any(re.search(self.plan.favourite, name) for name in names):
            return 100
        is_asked = device.seat in awaited or "Unlock" in names
        usual = 14 if is_asked else 7 if device.screen["sheet"] else 2.5 if device is self.gm else 0.7
        return usual * (3 if device is self._last_used else 1) / (3 if device is self.second else 1)

    def _start_again(self):
        self._note("A new encounter begins.", "encounters ended")
        for device in self.devices:
            device.page.goto("about:blank")
        self.seats.close()
        self.seats = Seats(self.club, example(self.plan.example))
        self._sit_down()

    def _reload(self, device):
        self._note(f"The {device.name} reloads.", "reloads")
        device.reload()

    def _play_for(self, waiting):
        self._note(f"Elsewhere, {', '.join(sorted({name for name, _ in waiting}))} answer.")
        for name, prompt in waiting:
            if prompt in self.seats.by_name[name].refresh().prompts:
                self._answer(name, prompt)

    def _play_on(self):
        """Everyone plays elsewhere for a while, under whatever is open or half written. So late states are reached."""
        moves = self.rng.randint(1, 3 * len(self.seats.gm.view["names"]))
        self._note(f"Play goes on elsewhere for {moves} moves, and a few more if the player is then not asked.")
        self.counts["sheets left open over play"] += sum(bool(device.screen["sheet"]) for device in self.devices)
        for move in range(moves + 15):
            waiting = self.seats.waiting()
            if not waiting or (move >= moves and self.player.seat in dict(waiting)):
                return
            self._answer(*self.rng.choice(waiting))

    def _answer(self, name, prompt):
        reply = self.seats.by_name[name].answer(prompt)
        self.counts["moves played elsewhere"] += 1
        if reply["type"] != "accepted":
            self._fault("refused", self.gm, f"A bot's answer to {prompt['id']}: {reply['message']}")

    # Taps

    def _use(self, device):
        """Uses one control. Most buttons are tapped once, some twice, and some while the line is slow."""
        self._last_used = device
        device.settle(TIME_TO_READ)
        weights = choosing.weights(device.screen, self.plan.favourite)
        if not device.screen["at_table"] or not any(weights):
            self._note(f"The {device.name} goes back to the table.")
            return device.open(self.seats.by_name[device.seat].token)
        [index] = self.rng.choices(range(len(weights)), weights)
        control = device.screen["controls"][index]
        is_about_to_save = device.screen["sheet"] and control["zone"] == "main"
        if is_about_to_save and self.rng.random() < 0.35:
            return self._play_on()
        aim = device.call("aim", index, self.rng.uniform(0.25, 0.75), self.rng.uniform(0.3, 0.7))
        if not aim:
            return self._note(f'The {device.name} cannot reach "{control["name"]}".', "controls out of reach")
        if aim["main_fault"]:
            self._fault("main button", device, f'On the way to "{control["name"]}": {aim["main_fault"]}')
        before = self._before(device)
        if control["kind"] != "button":
            entry = choosing.entry_for(control, self.rng)
            self._note(f'The {device.name} sets "{control["name"]}" to "{entry}".', "fields changed")
            device.enter(index, control["kind"], entry)
            device.settle()
            return self._check_commands(device, device.call("under", aim["x"], aim["y"])["shown"], before)
        manner = self.rng.choices([self._tap, self._double_tap, self._slow_double_tap], [14, 5, 2])[0]
        return manner(device, aim, before)

    def _tap(self, device, aim, before):
        self._note(f'The {device.name} taps "{aim["shown"]["name"]}".', "taps")
        device.press(aim["x"], aim["y"])
        device.settle()
        self._check_commands(device, aim["shown"], before)

    def _double_tap(self, device, aim, before):
        """The server's answer comes between the two taps."""
        self._tap(device, aim, before)
        before = self._before(device)
        self._check_commands(device, self._tap_again(device, aim), before)

    def _slow_double_tap(self, device, aim, before):
        """The server's answer comes after both."""
        device.call("slowTheLine")
        self._note(f'On a slow line, the {device.name} taps "{aim["shown"]["name"]}".', "taps")
        device.press(aim["x"], aim["y"])
        device.settle()
        self._tap_again(device, aim)
        device.call("freeTheLine")
        device.settle()
        self._check_commands(device, aim["shown"], before)

    def _tap_again(self, device, aim):
        """Gives what was shown, if the same control was still there."""
        gap = self.rng.randint(180, 250)
        self._note(f"It taps there again, {gap} ms later.", "double taps")
        device.settle(gap)
        under = device.call("under", aim["x"], aim["y"])
        was = _state_of(device)
        device.press(aim["x"], aim["y"], count=2)
        device.settle()
        if not under["same"]:
            self.counts["second taps on something new"] += 1
            if changes := sorted(_state_of(device) ^ was):
                meant, hit = aim["shown"]["name"], under["name"] or "no control"
                self._fault(
                    "stray tap", device, f'A second tap for "{meant}" fell on "{hit}", and changed {changes[:3]}.'
                )
        return under["shown"]

    # Checks

    def _before(self, device):
        seat = self.seats.by_name[device.seat].refresh()
        others = [prompt for _, prompt in self.seats.waiting()] if device is self.gm else []
        return seat.view, seat.prompts + others

    def _check_commands(self, device, shown, before):
        view, prompts = before
        seat = self.seats.by_name[device.seat].refresh()
        for frame in device.call("takeCommands"):
            command, reply = frame["command"], frame["reply"]
            self.steps[-1] += f" It sends {json.dumps(command)}: {reply['type']}."
            self.counts["commands"] += 1
            self.counts[f"sent {command['type']}"] += 1
            if not shown:
                continue
            sent = agreement.Sent(shown, frame, view, prompts, seat)
            if not sent.accepted and agreement.is_excused(sent):
                self.counts[f"refusals excused: {reply['code']}"] += 1
            elif not sent.accepted:
                self._fault("refused", device, f'"{shown["name"]}" got {reply["code"]}: {reply["message"]}')
            for difference in agreement.differences(sent):
                self._fault("differs", device, difference)
            if command["type"] == "unlock" and sent.accepted:
                self._check_unlocked(device, command["combatant"], view)

    def _check_unlocked(self, device, who, view):
        """The card must show the script that was locked, whichever device locked it."""
        locked = list(view["you"]["secrets"][who]["volleys"].values())
        for script in device.screen["scripts"]:
            if script["combatant"] == who:
                for difference in agreement.script_differences(script, locked, view):
                    self._fault("differs", device, f"After Unlock: {difference}")

    def _look_at_every_screen(self):
        seq = self.seats.gm.refresh().seq
        self.latest_round = max(self.latest_round, self.seats.gm.view["round"])
        for device in self.devices:
            if seq != self._seq:
                device.settle(until=seq)
            if device.screen["main_fault"]:
                self._fault("main button", device, device.screen["main_fault"])
            while device.tab.errors:
                self._fault("console", device, device.tab.errors.pop(0))
        self._seq = seq

    def _note(self, words, count=None):
        self.steps.append(f"{self.step}. {words}")
        if count:
            self.counts[count] += 1

    def _fault(self, kind, device, what):
        """A fault that stays on the screen is told once."""
        if (kind, what) in self._told:
            return
        self._told.add((kind, what))
        plan = self.plan
        name = f"{plan.example}-{plan.size}-{plan.seed}-{self.step}-{device.name.split()[0]}.png"
        screenshot = Path(os.environ.get("SHOTS") or Path(tempfile.gettempdir(), "tiltyard-tapper"), name)
        device.page.screenshot(path=screenshot)
        self._found.append(
            Fault(kind, f"{what} ({device.name})", replace(plan, steps=self.step), self.steps[-12:], screenshot)
        )


def _state_of(device):
    """All that a tap could have done: sent a command, opened or closed a sheet, or changed a control."""
    controls = [f"{control['name'][:40]}: {control['value']}" for control in device.screen["controls"]]
    commands = [f"command {frame['command']['type']}" for frame in device.call("commands")]
    counted = Counter([*controls, *commands, f"sheet {device.screen['sheet']}"])
    return {f"{each} ({times})" if times > 1 else each for each, times in counted.items()}
