"""Every format that Burning Wheel characters are imported from."""

from tiltyard.domain.files.importing.formats import Columns, Importers
from tiltyard.domain.wheel.character.ratings import STATS
from tiltyard.domain.wheel.importers import charred, foundry, row

IMPORTERS = Importers(
    json={
        "Charred characters (JSON)": charred.read,
        "Foundry Burning Wheel actors (JSON)": foundry.read,
    },
    columns=Columns(stats=STATS, other_titles=row.OTHER_TITLES, read=row.read),
    figures=("count", "wounds", "steel", "health", "reflexes", "hesitation", "stride"),
    tables=("stats", "skills", "artha"),
    lists=("weapons", "skills"),
)
