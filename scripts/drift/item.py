"""One line of the listing."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """What is out of step, in the order of the listing."""

    UNPRINTED = "unprinted"
    DEAD_LINK = "dead-link"
    UNKNOWN_NAME = "unknown-name"
    NEW_RESOURCE = "new-resource"
    DROPPED = "dropped"
    GONE = "gone"
    NEW_MESSAGE = "new-message"


# The other kinds are news: old releases stay in use, and not every message deserves a signature.
FAULTS = {Kind.UNPRINTED, Kind.DEAD_LINK, Kind.UNKNOWN_NAME, Kind.NEW_RESOURCE}


@dataclass(frozen=True)
class Item:
    """Something to look at, and the file that it is in."""

    path: str
    kind: Kind
    detail: str
