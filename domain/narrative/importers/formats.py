"""Every format that characters and adversaries for the narrative dice are imported from."""

from tiltyard.domain.files.importing.formats import Columns, Importers
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS
from tiltyard.domain.narrative.importers import (
    emporium,
    foundry_genesys,
    foundry_starwars,
    genesysref,
    oggdude,
    row,
    sw_adversaries,
)

IMPORTERS = Importers(
    json={
        "Foundry StarWarsFFG actors (JSON)": foundry_starwars.read,
        "Foundry Genesys actors (JSON)": foundry_genesys.read,
        "Genesys Emporium exports (JSON)": emporium.read,
        "GenesysRef books (JSON)": genesysref.read,
        "SW Adversaries adversary and weapon lists (JSON)": sw_adversaries.read,
    },
    xml={"OggDude characters, adversaries and Weapons.xml": oggdude.read},
    columns=Columns(stats=CHARACTERISTICS, other_titles=row.OTHER_TITLES, read=row.read),
    figures=(
        *("count", "soak", "wound_threshold", "strain_threshold", "wounds", "strain"),
        *("melee_defense", "ranged_defense", "adversary", "durable"),
    ),
    tables=("characteristics", "skills"),
    lists=("weapons", "skills", "group_skills", "skill_characteristics", "talents", "gear", "criticals"),
)
