"""Picks the few moments that turned a fight."""

from collections.abc import Collection, Sequence

from tiltyard.domain.sharing.moments import Moment, Tallies

MOST = 5

# What a moment is worth to a reader. These fill the places that the labelled moments leave.
_WORTH_OF_KIND = {"fall": 40, "return": 45, "arrival": 45, "departure": 35, "harm": 0, "long_odds": 0}
_PLAYER_FALLS = 10
_WORST_HARM = 30
_MORE_OF_THE_SAME = 12
_WORTH_TELLING = 10


def turning_points(moments: Sequence[Moment], winner: str | None, players: Collection[str]) -> dict[Moment, str]:
    """In the order of play, each with a label that is true of it, or with none."""
    labels = _labels(moments, winner)
    worst = max((moment.harm for moment in moments), default=0) or 1

    chosen = list(labels)

    def worth(moment: Moment) -> float:
        alike = [each.combatant for each in chosen if each.kind == moment.kind]
        if moment.combatant in alike:
            return 0
        player_falls = moment.kind == "fall" and moment.combatant in players
        alone = _WORTH_OF_KIND[moment.kind] + _PLAYER_FALLS * player_falls + _WORST_HARM * moment.harm / worst
        return alone - _MORE_OF_THE_SAME * len(alike)

    while moments and len(chosen) < MOST and worth(best := max(moments, key=worth)) >= _WORTH_TELLING:
        chosen.append(best)
    return {moment: labels.get(moment, "") for moment in moments if moment in chosen}


def _labels(moments: Sequence[Moment], winner: str | None) -> dict[Moment, str]:
    """A later label takes the place of an earlier one."""
    labels = {}
    blows = [moment for moment in moments if moment.harm]
    falls = [moment for moment in moments if moment.kind == "fall"]
    if len(blows) > 1:
        hardest, second = sorted(blows, key=lambda moment: moment.harm, reverse=True)[:2]
        # A blow that kills outright may show in no tally, and so be harder than any that does.
        is_sure = hardest.harm > second.harm and all(fall.harm for fall in falls)
        labels[hardest] = "the hardest blow" if is_sure else ""
    if unlikely := [moment for moment in moments if moment.kind == "long_odds"]:
        longest = min(unlikely, key=lambda moment: moment.chance)
        labels[longest] = f"against the odds ({_percent(longest.chance)})"
    if len(falls) > 1:
        labels[falls[0]] = "first out"
        labels[falls[-1]] = "last out" if winner else ""
    elif falls:
        labels.setdefault(falls[0], "")
    if winner and (turn := _turn_of_the_tide(moments, winner)):
        labels[turn] = "the tide turns"
    return labels


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.01 else "under 1%"


def _turn_of_the_tide(moments: Sequence[Moment], winner: str) -> Moment | None:
    """Where the winners, who had lost more of their number than their foes, drew level for good."""
    turn, were_behind = None, False
    for moment in moments:
        if moment.kind in ("fall", "return", "arrival", "departure"):
            are_behind = _are_behind(moment.after, winner)
            if were_behind != are_behind:
                turn = None if are_behind else moment
            were_behind = are_behind
    return turn


def _are_behind(tallies: Tallies, side: str) -> bool:
    own = [tally.out for tally in tallies.values() if tally.side == side]
    others = [tally.out for tally in tallies.values() if tally.side != side]
    return sum(own) * len(others) > sum(others) * len(own)
