import re
import tomllib

from tests.live import ROOT
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.domain.narrative.structured.commands import COMMANDS, ManeuverName
from tiltyard.domain.narrative.structured.setup import Switches

PAGE = (ROOT / "docs/rules/structured.md").read_text("utf-8")


def test_the_page_names_every_command_maneuver_and_option():
    names = [kind.__struct_config__.tag for kind in COMMANDS] + [
        *ManeuverName.__args__,
        *Switches.__struct_fields__[1:],
    ]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_the_pages_defaults_are_the_real_ones():
    stated = dict(re.findall(r"`(\w+)` \| (\d+) \|", PAGE))
    assert len(stated) == 12
    assert stated == {name: str(getattr(Scene().shown.options, name)) for name in stated}


def test_the_pages_ability_plays():
    (written,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    scene = Scene(crew("vex", **tomllib.loads(written)["combatants"]), crew("juno"), gang("boss")).turn("vex")
    scene.do("vex", "activate", ability="Call the shot", target="juno")
    assert scene.turn("juno").attack("juno").pool == "yggbbpp"
