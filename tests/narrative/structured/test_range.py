import pytest

from tests.narrative.structured.kit import PUBLISHED, Scene, crew, gang

SOURCE_BANDS = {1: "short", 3: "short", 4: "medium", 6: "medium", 7: "long", 9: "long", 10: "extreme"}
PUBLISHED_BANDS = {3: "short", 6: "medium", 7: "long", 17: "long", 18: "extreme"}


@pytest.mark.parametrize(("options", "bands"), [({}, SOURCE_BANDS), (PUBLISHED, PUBLISHED_BANDS)])
def test_bands_follow_from_the_larger_of_the_two_offsets(options, bands):
    foes = [gang(f"at{squares}", at=[1 - squares, squares]) for squares in bands]
    scene = Scene(crew("vex", at=[0, 0]), *foes, options=options)
    assert list(scene.shown.ranges["vex"].values()) == list(bands.values())


def test_engaged_is_a_bond_and_moving_away_ends_it():
    scene = Scene(crew("vex", at=[0, 0]), gang("boss", at=[3, 0]), gang("thug", at=[0, 1]))
    scene.maneuver("vex", "engage", target="boss")
    assert scene.shown.ranges["vex"] == {"boss": "engaged", "thug": "short"}
    scene.maneuver("vex", "move", "strain", to=[0, -1])
    assert (scene.band(), scene.card("boss").engaged) == ("short", ())


def test_leaving_an_engagement_is_a_maneuver_as_published():
    scene = Scene(range="engaged", options=PUBLISHED)
    assert scene.refused(scene.maneuver, "vex", "move", target="boss", away=True) == "engaged"
    scene.maneuver("vex", "disengage")
    scene.maneuver("vex", "move", "strain", target="boss", away=True)
    assert scene.band() == "medium"


def test_a_table_without_a_map_never_sees_squares():
    scene = Scene()
    assert (scene.shown.grid, scene.card("vex").at, scene.band()) == (False, None, "medium")
    assert scene.refused(scene.maneuver, "vex", "move", to=[1, 1]) == "no_map"


@pytest.mark.parametrize(
    ("options", "bands"),
    [({}, ["medium", "short"]), (PUBLISHED, ["long", "long", "long", "medium", "short"])],
    ids=["from 12 squares", "from 18 squares"],
)
def test_without_a_map_the_sides_start_at_the_bands_far_edge(options, bands):
    scene = Scene(range="extreme", options=options)
    for band in bands:
        scene.maneuver("vex", "move", target="boss")
        assert scene.band() == band
        scene.turn("vex")


@pytest.mark.parametrize(("stop", "band"), [(None, "long"), ("medium", "medium")])
def test_a_move_away_may_stop_at_a_band(stop, band):
    scene = Scene(range="short")
    scene.maneuver("vex", "move", target="boss", away=True, band=stop)
    assert scene.band() == band


def test_someone_may_start_at_a_range_of_their_own():
    scene = Scene(crew("vex"), crew("juno", range="long"), gang("boss"), gang("thug", range="short"))
    assert (scene.band(), scene.band("vex", "thug"), scene.band("juno", "boss")) == ("medium", "short", "long")
