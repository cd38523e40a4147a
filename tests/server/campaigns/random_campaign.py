"""A campaign that is played at random over the wire, beside a model of what its group would expect.

After each step, and after each kill before the message is sent again:

- each character is exactly as their last event left them;
- each live link opens the present table, and no dead link opens anything;
- someone owes a prompt, or play has ended, is paused, or has no foe.
"""

import asyncio
from collections import Counter
from random import Random

from tests.kit import example
from tests.operations.kit import stored, verdict_on
from tests.seeding import salt
from tests.server.campaigns.house import House, as_host, command, join

KILL_CHANCE = 0.4
MOST_CHARACTERS = 7


def result(reply):
    assert "code" not in reply, reply
    return reply.get("result", reply)


class RandomCampaign:
    def __init__(self, name, seed, folder, store):
        self.file, self.rng, self.house = example(name), Random(f"{name} {seed}"), House(folder, store)
        self.order, self.deleted, self.purged = [], set(), set()
        self.links, self.dead_links = {}, []
        self.sheets = {}
        """Each character as their last event left them."""
        self.at_last_next = {}
        self.left = {}
        """By encounter, the characters as it had them when the party was last there."""
        self.done = Counter()

    @property
    def live(self):
        return [encounter for encounter in self.order if encounter not in self.deleted]

    @property
    def present(self):
        return self.live[-1]

    async def run(self, steps):
        await self.house.start()
        try:
            file = self.file | self.rng.choice([{}, {"slow": True, "deadline": 86400}])
            created = await self.house.ask(as_host("create", encounter=file))
            self.order, self.links = [created["encounter"]], created["seats"] | {"invitation": created["invitation"]}
            await self.note_events()
            for step in self.deal(steps):
                await step(self)
                await self.check()
            await self.verify_logs()
            assert self.house.errors == []
        finally:
            self.house.stop()

    def deal(self, steps):
        """Every kind of step comes once before any comes again."""
        deck = []
        while len(deck) < steps:
            deck += self.rng.sample(STEPS, len(STEPS))
        return deck[:steps]

    # Asking

    async def as_gm(self, message, encounter=""):
        return await self.house.ask(join(self.links["gm"], encounter), message)

    async def view(self, encounter=""):
        return (await self.house.ask(join(self.links["gm"], encounter)))["view"]

    async def in_encounter(self, encounter=""):
        return {sheet["id"]: sheet for sheet in result(await self.as_gm({"type": "party"}, encounter))["combatants"]}

    async def survive(self, *messages, may_lead_to=None, replacing=""):
        """Perhaps with a kill, after which the change is whole or not made, and the client sends the same again."""
        if self.rng.random() < KILL_CHANCE:
            if reply := await self.house.ask_doomed(self.rng, *messages):
                return reply
            self.done["kills"] += 1
            at = {await self.where(token) for seat, token in self.links.items() if seat != replacing}
            assert len(at) == 1, f"a kill split the party: {at}"
            assert may_lead_to == "new" or at <= {self.present, may_lead_to}
        return await self.house.ask(*messages)

    async def where(self, token):
        reply = await self.house.ask(join(token))
        assert "code" not in reply, f"a live link opens nothing: {reply}"
        return reply.get("encounter") or reply["view"]["encounter"]

    # The model

    async def note_events(self):
        """After play, the present encounter is the authority on those who are in it."""
        self.left[self.present] = await self.in_encounter()
        self.sheets |= self.left[self.present]

    def moved_to(self, encounter):
        """The present encounter is now another that the party has been in."""
        self.sheets |= self.at_last_next | self.left[encounter]

    async def check(self):
        party = result(await self.as_gm({"type": "party", "campaign": True}))
        assert party["characters"] == self.sheets
        assert await self.in_encounter() == {
            who: s for who, s in self.sheets.items() if who not in party["sitting_out"]
        }
        assert {await self.where(token) for token in self.links.values()} == {self.present}
        for token in self.dead_links[-3:] + self.rng.sample(self.dead_links, min(2, len(self.dead_links))):
            for encounter in {"", self.rng.choice(self.order)}:
                assert (await self.house.ask(join(token, encounter))).get("code") == "bad_token"
        await self.check_encounter(self.present)
        await self.check_encounter(self.rng.choice(self.live))

    async def check_encounter(self, encounter):
        view, live = await self.view(encounter), ["", *self.live, ""]
        place = live.index(encounter)
        assert (view["previous"], view["next"]) == (live[place - 1], live[place + 1])
        has_no_foe = view["status"] == "waiting" and len(set(view["sides"].values())) < 2
        assert view["waiting"] or view["ending"] or view["paused"] or has_no_foe
        if encounter == self.present:
            assert view["paused"] != "left"
            assert set(view["seats"]) == set(self.links) - {"spectator", "invitation"}
        else:
            assert not any(each["deadline"] for each in view["waiting"].values())

    async def verify_logs(self):
        for encounter in self.live:
            await self.as_gm(command("end", text="That is all."), encounter)
            result(await self.as_gm(command("open"), encounter))
            report = verdict_on(await stored(self.house.store, encounter))
            assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report

    # Steps

    async def play(self):
        for _ in range(self.rng.randint(3, 14)):
            waiting = (await self.view())["waiting"]
            if not waiting:
                break
            prompt = self.rng.choice(sorted(waiting))
            seat = join(self.links[waiting[prompt]["seat"]])
            drafted = result(await self.house.ask(seat, {"type": "draft", "prompt": prompt}))["command"]
            self.done["moves"] += "code" not in await self.house.ask(seat, command(prompt=prompt, **drafted))
        await self.note_events()

    async def correct(self):
        """Plays a recent act again, or rewinds to before it, and lets any replay finish."""
        here = set(await self.in_encounter())
        latest = (await self.house.ask(join(self.links["gm"])))["seq"]
        commit = self.rng.randint(max(latest - 6, 1), latest)
        ruling = self.rng.choice([command("play_again", commit=commit), command("rewind", to=commit, reroll=True)])
        ruling["command"]["text"] = "On reflection."
        self.done["corrections"] += "code" not in await self.as_gm(ruling)
        while (await self.view())["replaying"]:
            await self.play()
        await self.note_events()
        # If the rewind undid someone's entrance, they are as they were before it.
        self.sheets |= {who: self.at_last_next[who] for who in here - set(self.left[self.present])}

    async def correct_the_past(self):
        """A ruling in the encounter that the party has just come from reaches the party."""
        view = await self.view()
        earlier = view["previous"]
        both = sorted(set(self.left.get(earlier, ())) & set(self.left[self.present]))
        if not both or view["earlier"]:
            return
        who = self.rng.choice(both)
        before, then = self.sheets[who], self.left[earlier][who]
        if view["rules"] == "fight":
            ruling = command("recover", combatant=who, wounds=[], artha={"fate": 1}, text="Earned.")
        else:
            ruling = command("adjust", combatant=who, value="strain", to=then.get("strain", 0) + 1, text="Owed.")
        if "code" in await self.as_gm(ruling, earlier):
            return
        self.left[earlier] = await self.in_encounter(earlier)
        if "code" not in await self.as_gm(command("carry_difference", encounter=earlier, text="So it was.")):
            await self.note_events()
            assert _fate_or_strain(self.sheets[who]) == _fate_or_strain(before) + 1
            self.done["rulings on the past"] += 1

    async def leave_or_return(self):
        """In the middle of an encounter."""
        here = sorted(self.left[self.present])
        away = sorted(set(self.at_last_next) - set(here))
        if away and self.rng.random() < 0.6:
            ruling = command("add_combatant", sheet=self.sheets[self.rng.choice(away)])
        elif len(here) > 1:
            ruling = command("remove_combatant", combatant=self.rng.choice(here))
        else:
            return
        self.done["entrances and exits"] += "code" not in await self.as_gm(ruling)
        await self.note_events()

    def next_message(self, foes):
        here, rng = sorted(self.left[self.present]), self.rng
        newcomers = []
        if len(self.sheets) < MOST_CHARACTERS and rng.random() < 0.3:
            newcomer = f"new-{salt()[:6]}"
            first = next(sheet for sheet in self.file["combatants"] if sheet.get("control") != "gm")
            newcomers = [_off_the_map(first) | {"id": newcomer, "name": newcomer.title()}]
        return {
            "type": "next",
            "id": salt(),
            "encounter": {"combatants": [*foes, *newcomers], "start": bool(foes) or rng.random() < 0.5},
            "sit_out": rng.sample(here, rng.randrange(len(here))) if here and rng.random() < 0.5 else [],
            "bring": [who for who in self.sheets if who not in here and (not here or rng.random() < 0.6)],
        }

    async def go_on(self):
        foes = [_off_the_map(sheet) for sheet in self.file["combatants"] if sheet.get("control") == "gm"]
        seat = join(self.links["gm"], self.present)
        message = self.next_message(foes if self.rng.random() < 0.8 else [])
        reply = await self.survive(seat, message, may_lead_to="new")
        if reply.get("code") == "party_down":
            self.done["parties stopped"] += 1
            message["encounter"] = {"combatants": [], "start": False}
            reply = await self.house.ask(seat, message)
        await self.arrive(result(reply), message)

    async def go_on_from_two_devices(self):
        seat = join(self.links["gm"], self.present)
        messages = [{"type": "next", "id": salt(), "encounter": {"combatants": [], "start": False}} for _ in "ab"]
        replies = await asyncio.gather(*(self.house.ask(seat, message) for message in messages))
        assert sorted(reply.get("code", "created") for reply in replies) == ["carried_on", "created"]
        await self.arrive(next(reply for reply in replies if "code" not in reply), messages[0])

    async def arrive(self, created, message):
        coming = {*self.left[self.present], *message.get("bring", ())} - {*message.get("sit_out", ())}
        self.at_last_next = dict(self.sheets)
        self.order.append(created["encounter"])
        self.links |= created["seats"]
        arrived = await self.in_encounter()
        assert arrived.keys() == coming | created["seats"].keys()
        assert {who: arrived[who] for who in coming} == {who: self.sheets[who] for who in coming}
        await self.note_events()
        self.done["encounters"] += 1
        self.done["sittings out"] += len(self.sheets) - len(arrived)

    async def take_back(self):
        if self.present != self.order[-1] or len(self.live) < 2:
            return
        taken_back, before = self.present, self.live[-2]
        seat = join(self.links["gm"], taken_back)
        reply = await self.survive(seat, {"type": "take_back_next"}, may_lead_to=before)
        assert reply.get("code") == "deleted" or result(reply) == {"encounter": before}
        self.deleted.add(taken_back)
        self.moved_to(before)
        self.done["Nexts taken back"] += 1

    async def delete(self):
        if len(self.live) < 2:
            return
        encounter, was_present, for_good = self.rng.choice(self.live), self.present, self.rng.random() < 0.3
        message = as_host("delete", encounter=encounter, for_good=for_good)
        reply = await self.survive(message, may_lead_to=self.live[-2])
        assert reply.get("code") in (None, "unknown_encounter")
        self.deleted.add(encounter)
        self.purged |= {encounter} if for_good else set()
        if encounter == was_present:
            self.moved_to(self.present)
        self.done["deletions"] += 1

    async def undelete(self):
        if restorable := sorted(self.deleted - self.purged, key=self.order.index):
            encounter = self.rng.choice(restorable)
            result(await self.survive(as_host("undelete", encounter=encounter), may_lead_to=encounter))
            self.deleted.remove(encounter)
            if encounter == self.present:
                self.moved_to(encounter)
            self.done["restorations"] += 1

    def replace_link(self, seat, token):
        self.dead_links.append(self.links[seat])
        self.links[seat] = token
        self.done["links replaced"] += 1

    async def reissue(self):
        """From any encounter. If the answer is lost with its token, the GM makes another."""
        seat = self.rng.choice(sorted(set(self.links) - {"gm"}))
        where = join(self.links["gm"], self.rng.choice(self.live))
        accepted = result(await self.survive(where, command("reissue", seat=seat), replacing=seat))
        if "token" not in accepted:
            assert (await self.house.ask(join(self.links[seat]))).get("code") == "bad_token"
            accepted = result(await self.house.ask(where, command("reissue", seat=seat)))
        self.replace_link(seat, accepted["token"])

    async def new_gm_link(self):
        encounter = self.rng.choice(self.live)
        by_host = self.rng.random() < 0.5
        asking = (
            self.house.ask(as_host("gm_link", encounter=encounter))
            if by_host
            else self.as_gm(command("reissue", seat="gm"), encounter)
        )
        self.replace_link("gm", result(await asking)["token"])

    async def free_and_pick(self):
        seat = self.rng.choice(sorted(self.sheets))
        result(await self.as_gm(command("free_seat", seat=seat, text="A new player."), self.rng.choice(self.live)))
        pick = {"type": "pick", "id": salt(), "token": self.links["invitation"], "seat": seat}
        self.replace_link(seat, result(await self.survive(pick, replacing=seat))["token"])
        assert (await self.house.ask(pick | {"id": salt()}))["code"] == "seat_taken"

    async def restart(self):
        await self.house.start_afresh()
        self.done["restarts"] += 1

    async def move_house(self):
        await self.house.move(self.rng.choice(self.live))
        self.purged |= self.deleted
        self.done["moves of house"] += 1


def _off_the_map(sheet):
    return {field: value for field, value in sheet.items() if field not in ("at", "engages")}


def _fate_or_strain(sheet):
    return sheet.get("artha", {}).get("fate", 0) + sheet.get("strain", 0)


_R = RandomCampaign
STEPS = [
    *[_R.play] * 4,
    *[_R.go_on] * 4,
    *(_R.go_on_from_two_devices, _R.take_back, _R.delete, _R.delete, _R.undelete),
    *(_R.correct, _R.correct_the_past, _R.leave_or_return, _R.leave_or_return),
    *(_R.reissue, _R.new_gm_link, _R.free_and_pick, _R.restart, _R.move_house),
]
