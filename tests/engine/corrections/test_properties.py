"""What holds of every correction, under both rule sets, with the server's dice and with real ones."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tests.engine.corrections.kit import assert_verifies, challenge, dry_run
from tests.kit import Game, example
from tests.seeding import salt
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.domain.conformance.replay import a_correction_that_amends_nothing_changes_nothing
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.evolve import repeated_by
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.log.writing import write
from tiltyard.domain.engine.rulings.acts import is_mid_act
from tiltyard.domain.engine.table.answers import play_game
from tiltyard.events import table as ev
from tiltyard.events.commit import declared
from tiltyard.events.corrections import ReplayEnded
from tiltyard.events.export import read_log

EXAMPLES = ["duel", "two-on-one", "melee", "alley", "firefight", "chase", "debate"]
CASES = pytest.mark.parametrize(("name", "real_dice"), [(name, real) for name in EXAMPLES for real in (False, True)])
SEEDS = pytest.mark.parametrize("seed", range(2))
ROLLS = (ev.DiceRolled, ev.DiceReused)


def created(name, real_dice, seed):
    game = Game(example(name) | {"typed_dice": real_dice}, seed)
    for seat in game.table.house.seats if real_dice else ():
        game.keep(seat, "roll")
    return game


def answer(game, rng, by_default=False):
    """Real dice are thrown. Anything else is answered by a bot, or by its default."""
    ask = next(ask for ask in game.open_asks() if not ask.hidden)
    if ask.kind == "roll":
        faces = [rng.randint(1, len(game.rules.dice[die])) for die in game.table.scene.held.dice]
        game.send(ask.seat, {"type": "roll", "faces": faces}, ask.id)
    elif by_default:
        game.send(ask.seat, game.prompt_for(ask).default, ask.id)
    else:
        game.send(ask.seat, game.projection(ask.seat).draft(game.prompt_for(ask), rng), ask.id)


def played(name, real_dice, seed, commits=45):
    game, rng = created(name, real_dice, seed), Random(seed)
    while game.open_asks() and (game.table.seq < commits or game.table.scene.held):
        answer(game, rng)
    return game, rng


def some_amendment(game, rng, who):
    other = rng.choice([each for each in game.view().names if each != who])
    if game.rules.name == "fight":
        action = {"action": rng.choice(["block", "avoid", "strike", "push"]), "target": other}
        return rng.choice(
            [
                {"type": "add_modifier", "combatant": who, "name": "Ground", "dice": rng.choice([-1, 1, 2])},
                {"type": "add_modifier", "combatant": who, "name": "Mud", "ob": 1},
                {"type": "adjust", "combatant": who, "stats": {"speed": "B6", "power": "B6"}},
                {"type": "change_action", "combatant": who, "to": action},
            ]
        )
    return rng.choice(
        [
            {"type": "add_modifier", "combatant": who, "modifier": {"name": "Smoke", "setback": 1, "upgrade": 1}},
            {"type": "roll_die", "combatant": who, "die": rng.choice(["boost", "challenge"])},
            {"type": "adjust", "combatant": other, "value": "soak", "to": 1},
            {"type": "retarget", "target": other},
        ]
    )


def corrected(game, rng):
    """Gives a verdict on some roll, and takes the default of each new question. Returns the dry run and the ruling."""
    rolls = [
        (commit.seq, e.combatant) for commit in game.journal.commits[1:] for e in commit.events if type(e) in ROLLS
    ]
    for _ in range(50):
        commit, who = rng.choice([roll for roll in rolls if roll[1]])
        ruling = some_amendment(game, rng, who)
        try:
            tried = dry_run(game, commit, ruling, seat="spectator")
        except Refusal:
            continue
        game.gm("verdict", challenge=challenge(game, "gm", commit), verdict="replayed", correction=ruling)
        while game.table.house.replay or is_mid_act(game.rules, game.table):
            answer(game, rng, by_default=True)
        return tried, ruling
    pytest.fail("no correction could be played")


def faces_used(commits):
    """By combatant and roll."""
    used = {}
    for event in (event for commit in commits for event in commit.events if type(event) in ROLLS):
        if not getattr(event, "kept", False):
            used[event.combatant, event.roll] = used.get((event.combatant, event.roll), ()) + event.faces
    return used


@SEEDS
@CASES
def test_an_empty_amendment_changes_nothing_whatever_was_sent(name, real_dice, seed):
    game, rng = created(name, real_dice, seed), Random(seed)
    player = RandomPlayer(game, rng, leave_out=("end", "open", "seat_bot"))
    for _ in range(100):
        player.step()
    before = game.table.seq
    a_correction_that_amends_nothing_changes_nothing(game, rng)
    assert game.events(ReplayEnded, after=before)
    assert_verifies(game)


@pytest.mark.parametrize(("name", "log", "commit"), [("melee", "orders-change", 21), ("chase", "ending-taken-back", 2)])
def test_an_empty_amendment_keeps_the_place_of_what_happened_while_real_dice_were_awaited(name, log, commit):
    """Random play found these. They are kept as logs, since any new command changes what a seed plays."""
    game = created(name, True, 0)
    game.journal = Journal(game.rules, read_log((Path(__file__).parent / f"played/{log}.jsonl").read_text()).records)
    stood = game.table.game
    for _ in ("the first play", "its repeat"):
        before = game.table.seq
        game.gm("play_again", commit=commit)
        assert (game.events(ReplayEnded, after=before), game.table.game) == ([ReplayEnded()], stood)
        commit = next(each.seq for each in game.journal.commits[before:] if repeated_by(each))


@SEEDS
@CASES
def test_an_amended_act_gives_what_the_same_faces_would_have_given_from_the_start(name, real_dice, seed):
    game, rng = played(name, real_dice, seed)
    stood = list(game.journal.commits)
    tried, ruling = corrected(game, rng)
    since = game.journal.commits[len(stood) + 2 :]

    old, new = faces_used(stood[tried.act - 1 :]), faces_used(since)
    for roll in old.keys() & new.keys():
        for die in game.rules.dice:
            was, now = ([face for face in faces[roll] if face.die == die] for faces in (old, new))
            assert was[: len(now)] == now[: len(was)], roll

    # The same game from just before the act, with no dispute. Its dice are laid out in advance.
    honest = Game.from_log(game.journal.export("*").decode())
    honest.journal = Journal(game.rules, game.journal.records[: tried.act - 1])
    laid_out = {who: tuple(ev.KeptRoll(roll, new[w, roll]) for w, roll in new if w == who) for who, _ in new}
    dice = honest.table.dice
    honest.journal.tables[-1] = replace(honest.table, dice=replace(dice, public=replace(dice.public, rolls=laid_out)))
    rule_in_advance(honest, ruling)
    for commit in since:
        if commit.seat != "referee" and not commit.prompt and repeated_by(commit):
            honest.send(commit.seat, declared(game.journal.commits[repeated_by(commit) - 1])[1])
        elif commit.seat != "referee" and commit.prompt and not commit.prompt.startswith("roll:"):
            sent = declared(game.journal.commits[(repeated_by(commit) or commit.seq) - 1])[1]
            command = game.rules.decode_command(sent)
            if ruling["type"] == "retarget" and repeated_by(commit) == tried.act:
                command = replace(command, target=ruling["target"])
            asked = commit.prompt.split(":")[:2]
            ask = next(ask for ask in honest.open_asks() if [ask.kind, ask.combatant] == asked)
            honest.send(ask.seat, command, ask.id)
    assert honest.view("gm").game == game.view("gm").game
    assert honest.table.scene.ending == game.table.scene.ending
    assert_verifies(game)


def rule_in_advance(game, ruling):
    """Amendments have no form as a command before the act, so these are handed straight to the rule set."""
    if ruling["type"] != "retarget":
        envelope = CommandEnvelope("gm", game.decoded(ruling | {"text": "In advance."}))
        game.journal.read(write(game.rules, game.table, envelope, Context(game.now, salt, handler=play_game)).record)
    game.wait(0)


@SEEDS
@CASES
def test_with_no_amendment_the_dry_run_foresees_no_change_in_later_play(name, real_dice, seed):
    game, rng = played(name, real_dice, seed, commits=100)
    # With real dice, the log ends at a roll that is still to be thrown.
    while real_dice and seed and game.open_asks() and not game.table.scene.held:
        answer(game, rng)
    rolls = [commit.seq for commit in game.journal.commits[2:] if any(type(e) in ROLLS for e in commit.events)]
    foreseen = []
    for commit in rolls:
        with suppress(Refusal):
            foreseen += [each.afterwards for each in dry_run(game, commit).outcomes if each.afterwards]
    assert foreseen
    assert [each for each in foreseen if not each.same] == []


@SEEDS
@CASES
def test_the_dry_run_holds_what_the_verdict_then_does(name, real_dice, seed):
    game, rng = played(name, real_dice, seed + 10)
    before = game.table.seq
    tried, _ = corrected(game, rng)
    assert sum(outcome.chance for outcome in tried.outcomes) == pytest.approx(1)
    told = game.story(after=before + 2)
    first = next(commit.seq for commit in game.journal.commits[before:] if repeated_by(commit))
    now_stands = dry_run(game, first).stood
    assert set(now_stands) <= set(told)
    came_true = [outcome for outcome in tried.outcomes if outcome.story == now_stands[: len(outcome.story)]]
    assert [outcome for outcome in came_true if outcome.story == now_stands or outcome.then]
    assert all(outcome.story for outcome in came_true)
    [ended] = game.events(ReplayEnded, after=before)
    if len(came_true) == 1 and (afterwards := came_true[0].afterwards):
        if "and lose" in afterwards.text:
            assert f"in #{ended.stopped_at} " in afterwards.text
        elif afterwards.text == "Later play comes out the same.":
            assert ended.stopped_at is None
