"""A repeat is read with the words of its first playing, and holds none itself."""

from tests.chronicle.kit import found_in, indexed
from tests.engine.corrections.kit import assert_verifies, commit_with
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.events.commit import flatten
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.table import Said


def corrected_twice():
    """A free roll, a private roll and a ruling, each with words, follow a check that is played again twice."""
    scene = Scene(crew("vex"), gang("boss"))
    scene.do("vex", "check", roll="S", skill="athletics")
    scene.send("vex", {"type": "roll_dice", "pool": "gg", "text": "To find the ford"})
    scene.send("gm", {"type": "roll_dice", "pool": "gg", "private": True, "text": "For the ambush"})
    scene.gm("adjust", combatant="vex", value="strain", to=6, text="Panic")
    for name in ("Mud", "Rain"):
        check = commit_with(scene, CheckRolled, skill="athletics")
        modifier = {"type": "add_modifier", "combatant": "boss", "modifier": {"name": name, "setback": 1}}
        scene.gm("play_again", commit=check, correction=modifier)
    return scene


def standing_hits(scene, viewer, words):
    return [hit.text for hit in found_in(indexed(scene.journal), viewer, words) if not hit.undone]


def test_the_search_finds_a_repeat_by_its_first_words_for_those_who_may_read_them():
    scene = corrected_twice()
    assert standing_hits(scene, "vex", "ford") == ["Vex: To find the ford"]
    assert standing_hits(scene, "gm", "ambush") == ["GM: For the ambush"]
    assert found_in(indexed(scene.journal), "vex", "ambush") == []


def test_the_recap_tells_a_repeated_ruling_with_its_reason(cli, saved):
    assert "The GM rules: “Panic”" in cli("recap", saved(corrected_twice(), "gm"))


def test_a_log_s_story_gives_the_words_with_each_repeat(cli, saved):
    story = cli("replay", saved(corrected_twice(), "vex"))
    assert story.count("Vex: To find the ford") == 3 and "ambush" not in story


def test_only_the_first_commit_holds_the_words_so_one_erasure_removes_them(cli, saved):
    scene = corrected_twice()
    for words in ("To find the ford", "Panic"):
        [first] = [
            commit.seq
            for commit in scene.journal.commits
            if any(type(event) is Said and event.text == words for event in flatten(commit.events))
        ]
        scene.send("gm", {"type": "erase", "commit": first})
        assert found_in(indexed(scene.journal), "gm", words) == []
    assert "Panic" not in cli("recap", saved(scene, "gm"))
    assert_verifies(scene)
