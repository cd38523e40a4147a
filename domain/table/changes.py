"""What each version changed in the rules that every rule set shares.

A change here takes a number above every rule set's `version`, and raises them all to it.
"""

from tiltyard.domain.table.versions import Change

TABLE_CHANGES: tuple[Change, ...] = ()
