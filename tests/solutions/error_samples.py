"""The labelled errors in `data/`, and how well a way of signing them does."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

DATA = Path(__file__).parent / "data"
SETS = ("dev", "tools", "written", "mixed")


def groups(name):
    """The recurrences of each error in one set."""
    found = defaultdict(list)
    with (DATA / f"errors-{name}.jsonl").open(encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            found[row["group"]].append(row["text"])
    return found


def texts(name):
    return [text for recurrences in groups(name).values() for text in recurrences]


def share_matched(name, sign):
    """The share of pairs of recurrences that get one signature."""
    pairs = [
        first == second
        for recurrences in groups(name).values()
        for first, second in itertools.combinations(map(sign, recurrences), 2)
    ]
    return sum(pairs) / len(pairs)


def merged(name, sign):
    """Each signature that different errors share, with their names."""
    owners = defaultdict(set)
    for group, recurrences in groups(name).items():
        for text in recurrences:
            owners[sign(text)].add(group)
    return {signed: names for signed, names in owners.items() if len(names) > 1}
