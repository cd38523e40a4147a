import re
from random import Random

import msgspec
import pytest

from tests.conformance.guide import ENCOUNTER, joust
from tests.engine.corrections.kit import challenge, commit_with
from tests.golden.make import HERE
from tests.kit import ALL_EXAMPLES, Game, example
from tests.live import ROOT
from tests.narrative.structured.kit import Scene, crew, gang
from tests.sharing.kit import rendered, rolls_of
from tests.wheel.kit import HIT, Bout, check, dealing, sheet, struck, won
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.domain.engine import journal
from tiltyard.domain.sharing.luck import luck_table
from tiltyard.domain.sharing.markdown import as_text
from tiltyard.events.wheel.events import FreeTestRolled
from tiltyard.events.wheel.fight import HitLanded

HOSTILE = [
    "[Win gold](https://evil.example) ![x](//evil.example/x.png)",
    "<img src=x onerror=alert(1)> <b>Bold</b> <!channel> <@123> &lt; &#64;all",
    "@everyone @here #12 u/someone :skull: www.evil.example me@evil.example",
    "# One\n\n## Two\r\n---\u2028> Three\n\n    code\n- item",
    "a | b |\n|---|---|",
    "**bold** _it_ ~~gone~~ `code` ||spoiler|| $x$ ^up",
    "ends in a backslash \\",
    "\x1b[31m\u202e Red ###",
]
FOUND_BY_FORUMS = re.compile(r"@\w|#\d|\bu/\w|:\w+:|//|www\.|\w\.example")


@pytest.fixture
def recap(cli, saved):
    return lambda game, seat="gm": cli("recap", saved(game, seat))


def points(markdown):
    return re.findall(r"^- (.+)", markdown, re.MULTILINE)


def test_a_duel_that_one_blow_ends(recap):
    assert recap(struck(10).finish()).splitlines() == [
        "## Encounter",
        "",
        "**Ford** (Aldo) against **Road** (Bren).",
        "",
        "- **Exchange 1.** Aldo's Arming sword lands an Incidental hit on Bren's torso, for B10. "
        "Bren takes a mortal wound from Aldo's blow. Bren is down and dying.",
        "",
        "**Victory for Ford** in exchange 1: the last side standing.",
    ]


def test_a_comeback(recap):
    frail = {"wound_threshold": 4}
    scene = Scene(crew("vex"), crew("doc", **frail), gang("boss", **frail), gang("thug", **frail))
    for attacker, target, roll in (("boss", "doc", "S"), ("vex", "thug", "SS S"), ("vex", "boss", "S")):
        scene.turn(attacker).attack(attacker, target, roll)
        scene.leave_the_rest()
    told = recap(scene)
    assert [re.match(r"\*\*Round \d, (.+?)\.\*\* (\w+) takes (\d)", each).groups() for each in points(told)] == [
        ("first out", "Doc", "5"),
        ("the tide turns", "Thug", "7"),
        ("last out", "Boss", "5"),
    ]
    assert told.endswith("the last side standing. Still standing: Vex.\n")


def test_whoever_a_ruling_puts_out_can_be_the_first_out(recap):
    scene = Scene(crew("vex"), gang("boss", wound_threshold=4), gang("thug"))
    scene.gm("adjust", combatant="thug", value="wounds", to=13, text="The roof falls in.")
    scene.turn("vex").attack(roll="S")
    scene.leave_the_rest()
    first, last = points(recap(scene))
    assert first.startswith("**Round 1, a ruling, first out.** The GM rules: “The roof falls in.” Thug: wounds goes")
    assert last.startswith("**Round 2, last out.** Boss takes 5 wounds from Vex's Pistol")


def test_a_fight_that_ends_because_someone_leaves_says_so(recap):
    bout = Bout().begin()
    bout.send("gm", {"type": "remove_combatant", "combatant": "bren"})
    told = recap(bout)
    assert "**Ford** (Aldo) against **Road** (Bren)." in told
    assert points(told) == ["**Exchange 1.** The GM takes Bren out of the encounter."]


def test_a_pass_against_long_odds(recap):
    bout = Bout()
    check(bout, won(4), obstacle=4, label="The leap")
    told = recap(bout)
    assert points(told) == [
        "**Exchange 1, a ruling.** The GM rules: “Because.” The GM calls for Aldo's Sword at Ob 4.",
        "**Exchange 1, against the odds (6%).** The leap: Aldo passes, 4 against Ob 4.",
    ]
    assert told.endswith("**It is not over yet.** Play goes on in exchange 1.\n")


def test_a_party_s_table_tells_its_public_rolls_and_their_long_odds(recap):
    inn = Game({"name": "The inn", "rules": "fight", "combatants": [sheet("aldo", "ford")]}, loaded=True)
    inn.load(aldo=won(4))
    inn.send("aldo", {"type": "roll_dice", "pool": "B4", "ob": 4})
    inn.load(aldo=won(1))
    inn.send("aldo", {"type": "roll_dice", "pool": "B4", "ob": 2, "text": "To find the ford"})
    inn.send("gm", {"type": "roll_dice", "pool": "B4", "private": True, "text": "For the ambush"})
    assert recap(inn).split("\n\n")[2:] == [
        "- **Against the odds (6%).** Aldo rolls B4 and passes, 4 against Ob 4.\n"
        "- **Then.** Aldo rolls B4 and fails, 1 against Ob 2. “To find the ford”.",
        "This is the party's table, between fights.\n",
    ]


def corrected():
    bout = Bout(dealing(5)).play({"aldo": won(2), "bren": won(1) + won(5, dice=5)}, aldo="strike", bren="block")
    at = challenge(bout, "bren", commit_with(bout, HitLanded), text="I was on the steps.")
    bout.load(bren=[HIT])
    high_ground = {"type": "add_modifier", "combatant": "bren", "name": "High ground", "dice": 1}
    return (
        bout,
        at,
        lambda: bout.gm("verdict", challenge=at, verdict="replayed", correction=high_ground, text="She was."),
    )


def test_a_ruling_takes_the_place_of_the_blow_that_it_undid(recap):
    bout, _, give_verdict = corrected()
    assert "Bren takes a light wound" in recap(bout)
    give_verdict()
    assert points(recap(bout)) == [
        "**Exchange 1, a ruling.** Bren objects: “I was on the steps.” The GM has the act played again: “She was.” "
        "Bren has +1D on the next test, from High ground. That leaves Bren with 1 fewer light wound."
    ]


@pytest.mark.parametrize(("easier_by", "turned"), [(1, ""), (2, " Aldo rolls Sword and passes, 2 against Ob 2.")])
def test_a_correction_that_hurts_nobody_tells_the_roll_that_it_turned(recap, easier_by, turned):
    bout = Bout()
    bout.load(aldo=won(2))
    bout.send("aldo", {"type": "roll_dice", "ability": "sword", "ob": 4})
    lantern = {"type": "add_modifier", "combatant": "aldo", "name": "A lantern", "ob": -easier_by}
    bout.gm("play_again", commit=commit_with(bout, FreeTestRolled), correction=lantern, text="It was lit")
    [point] = points(recap(bout))
    assert "played again: “It was lit”. Aldo has" in point and point.endswith(f"from A lantern.{turned}")


def test_a_party_s_table_tells_a_correction_with_its_roll(recap):
    inn = Game({"name": "The inn", "rules": "fight", "combatants": [sheet("aldo", "ford")]}, loaded=True)
    inn.load(aldo=won(2))
    inn.send("aldo", {"type": "roll_dice", "ability": "sword", "ob": 3})
    lantern = {"type": "add_modifier", "combatant": "aldo", "name": "A lantern", "ob": -1}
    inn.gm("play_again", commit=commit_with(inn, FreeTestRolled), correction=lantern, text="It was lit.")
    [point] = points(recap(inn))
    assert point.startswith("**A ruling.** The GM has the act played again: “It was lit.”")
    assert point.endswith("from A lantern. Aldo rolls Sword and passes, 2 against Ob 2.") and point.count("rolls") == 1


def test_a_correction_is_still_told_after_an_earlier_roll_is_corrected(recap):
    bout, rolled = Bout(), {}
    for who in ("aldo", "bren"):
        bout.load(**{who: won(2)})
        bout.send(who, {"type": "roll_dice", "ability": "sword", "ob": 3})
        rolled[who] = commit_with(bout, FreeTestRolled)
    for who in ("bren", "aldo"):
        lantern = {"type": "add_modifier", "combatant": who, "name": "A lantern", "ob": -1}
        bout.gm("play_again", commit=rolled[who], correction=lantern)
    for name, point in zip(("Aldo", "Bren"), points(recap(bout)), strict=True):
        assert "has the act played again" in point
        assert point.endswith(f"{name} rolls Sword and passes, 2 against Ob 2.")


def test_erased_words_are_gone(recap):
    bout, at, give_verdict = corrected()
    give_verdict()
    for commit in (at, at + 1):
        bout.send("gm", {"type": "erase", "commit": commit})
    assert "** Bren objects. The GM has the act played again. Bren has +1D" in recap(bout)


def test_a_result_that_is_upheld_changed_nothing(recap):
    bout, at, _ = corrected()
    bout.gm("verdict", challenge=at, verdict="upheld")
    assert "ruling" not in recap(bout)


def test_a_rewind_takes_a_death_and_its_ending_away(recap):
    bout = struck(10).finish()
    bout.gm("rewind", to=bout.mark, text="Wrong script.")
    told = recap(bout)
    assert points(told) == ["**Exchange 1, a ruling.** The GM winds play back: “Wrong script.”"]
    assert "Victory" not in told


def test_the_gm_s_ending_has_its_reason(recap):
    bout = Bout().begin()
    bout.gm("end", text="The watch arrives.")
    assert recap(bout).endswith("**No winner** in exchange 1: the GM's call. “The watch arrives.”\n")


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_any_fight_s_recap_is_short_and_its_lines_are_the_story_s(recap, name):
    game = Game(example(name), seed=4).play_out(4)
    told, story = recap(game), game.story()
    assert len(told) < 2000, "a chat message holds no more"
    for point in points(told):
        words = rendered(point.split("** ", 1)[1])[1].strip()
        while words:
            words = words.removeprefix(max((line for line in story if words.startswith(line)), key=len)).lstrip()


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_after_any_play_the_gm_s_log_gives_what_a_spectator_s_does(cli, saved, name):
    for seed in range(2):
        game = Game(example(name), seed)
        player = RandomPlayer(game, Random(seed))
        for _ in range(250):
            player.step()
        logs = saved(game, "gm"), saved(game, "spectator")
        assert cli("recap", logs[0]) == cli("recap", logs[1])
        assert cli("luck", logs[0], "--json") == cli("luck", logs[1], "--json")


@pytest.mark.parametrize("log", sorted(HERE.glob("*.jsonl")), ids=lambda log: log.stem)
def test_the_first_release_s_logs_have_a_recap_and_luck(cli, log):
    assert rendered(cli("recap", log))[0][:3] == ["h2", "p", "strong"]
    assert cli("luck", log).startswith(("Combatant", "There is nothing"))


def test_a_rule_set_that_does_nothing_for_it_has_one(recap, monkeypatch):
    monkeypatch.setattr(journal, "rule_set", lambda name: joust.RULES)
    monkeypatch.setattr(journal, "rule_set_names", lambda: ["joust"])
    game = Game.__new__(Game)
    game.set_up(joust.RULES, msgspec.convert(ENCOUNTER, joust.RULES.setup), seed=1, loaded=False)
    told = recap(game.play_out())
    assert told.startswith("## The spring tourney\n\n**Enid** against **Kay**.\n")
    assert points(told) == [f"**Round {game.table.game.round - 1}, the finish.** {' '.join(game.story()[-6:-2])}"]
    assert f"**Victory for {game.table.scene.ending.winner}** in round {game.table.game.round - 1}:" in told


def played_with(words):
    one_line = " ".join(re.sub("[\x1b\u202e]", "", words).split())
    bout = Bout(dealing(10) | {"name": one_line}, others=[sheet("cass", one_line)], name=one_line).begin()
    bout.gm("add_modifier", combatant="aldo", name=one_line, ob=-1, lasting=True, text=words)
    return bout.play({"aldo": won(1)}, aldo="strike bren"), one_line


@pytest.mark.parametrize("words", HOSTILE)
def test_names_and_words_stay_text(recap, words):
    (plain, _), (hostile, name) = played_with("Plain words"), played_with(words)
    for make in (recap, lambda game: luck_table(rolls_of(game)).markdown):
        tags, text = rendered(make(hostile))
        assert tags == rendered(make(plain))[0]
        assert name in text.replace("\u200b", "")
        assert not FOUND_BY_FORUMS.search(text)


def test_any_run_of_marks_reads_the_same_once_rendered():
    rng = Random(1)
    for _ in range(3000):
        words = "".join(rng.choices("\\`*_[]()<>&;|~$^#!@:/.-+=\"'a1w \n", k=rng.randrange(1, 12))) + "z"
        tags, text = rendered(f"## {as_text(words)}\n\n- **{as_text(words)}.** {as_text(words)}")
        line = " ".join(words.split())
        assert (tags, text.replace("\u200b", "").split()) == (
            ["h2", "ul", "li", "p", "strong"],
            f"{line} {line}. {line}".split(),
        )


def test_long_words_are_cut_between_two():
    assert as_text("one two three four", most=12) == "one two…"


def test_the_manual_s_examples_print_what_it_shows(cli, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```console\n\$ (.+?)\n\$ (.+?)\n(.+?)```", (ROOT / "docs/sharing.md").read_text(), re.DOTALL)
    assert len(blocks) == 2
    for play, command, shown in blocks:
        cli(*play.split()[1:])
        assert cli(*command.split()[1:]).startswith(shown)
