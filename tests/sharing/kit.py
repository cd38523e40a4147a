"""What is made from a game that a test has played."""

import base64
import gzip
import re

from markdown_it import MarkdownIt

from tiltyard.domain.sharing.luck import RollFinder, luck_table


def rolls_of(game):
    finder = RollFinder(game.rules, game.table)
    return [roll for commit in game.journal.commits for roll in finder.rolls_in(commit)]


def luck_of(game):
    """By combatant: rolls, expected and actual."""
    return {
        who: (each.rolls, each.expected, each.actual) for who, each in luck_table(rolls_of(game)).combatants.items()
    }


def rendered(markdown):
    """The tags of its HTML in order, and the text that a reader sees."""
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    tokens = [token for block in blocks for token in block.children or [block]]
    tags = [token.tag or token.type for token in tokens if token.nesting >= 0 and token.type != "text"]
    return tags, "".join(token.content if token.type == "text" else "\n" * token.block for token in tokens)


def data_in(viewer):
    return gzip.decompress(base64.b64decode(re.search('id="replay-data">([^<]+)', viewer)[1])).decode()
