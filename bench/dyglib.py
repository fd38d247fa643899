"""DyGLib's transductive test for one data set, as JSON: its events, negatives and EdgeBank's scores.

Usage: dyglib.py EVENTS.csv WITHHELD.txt SHIFT MEMORY MEMORY. SHIFT is added to the withheld ids, and
the memories (unlimited, window or repeat) are EdgeBank's for random and for historical negatives.
"""

import json
import sys
from collections import defaultdict

import numpy as np

BATCH = 200
TEST_SEED = 2
TEST_SHARE = 0.15

Pair = tuple[int, int]


def random_negatives(sources: np.ndarray, targets: np.ndarray, batches: list[slice]) -> list[list[Pair]]:
    """The same source and a uniform destination, with no check for collisions."""
    state = np.random.RandomState(TEST_SEED)
    all_sources, all_targets = np.unique(sources), np.unique(targets)
    negatives = []
    for batch in batches:
        size = len(sources[batch])
        state.randint(0, len(all_sources), size)
        drawn = all_targets[state.randint(0, len(all_targets), size)]
        negatives.append(list(zip(sources[batch].tolist(), drawn.tolist())))
    return negatives


def historical_negatives(pairs: list[Pair], times: np.ndarray, batches: list[slice]) -> list[list[Pair]]:
    """Pairs seen by the batch's first time and absent from its span."""
    state = np.random.RandomState(TEST_SEED)
    negatives = []
    for batch in batches:
        first, last = times[batch][0], times[batch][-1]
        earlier = set(pairs[: np.searchsorted(times, first, "right")])
        present = set(pairs[np.searchsorted(times, first) : np.searchsorted(times, last, "right")])
        pool = sorted(earlier - present)
        negatives.append([pool[at] for at in state.choice(len(pool), len(times[batch]), replace=False)])
    return negatives


def remembered(pairs: list[Pair], times: np.ndarray, memory: str) -> set[Pair]:
    """What EdgeBank keeps of a history."""
    if memory == "unlimited":
        return set(pairs)
    if memory == "window":
        since = np.quantile(times, 1 - TEST_SHARE)
    else:
        stamps = defaultdict(list)
        for pair, time in zip(pairs, times):
            stamps[pair].append(time)
        gaps = sum((own[-1] - own[0]) / (len(own) - 1) for own in stamps.values() if len(own) > 1)
        since = times[-1] - gaps / len(stamps)
    return {pair for pair, time in zip(pairs, times) if time >= since}


def main(events_path: str, withheld_path: str, shift: int, memories: list[str]) -> None:
    sources, targets, times = np.loadtxt(events_path, delimiter=",", skiprows=1, usecols=(1, 2, 3), unpack=True)
    sources, targets = sources.astype(int), targets.astype(int)
    pairs = list(zip(sources.tolist(), targets.tolist()))
    withheld = np.loadtxt(withheld_path, dtype=int) + shift
    training_end, test_start = np.quantile(times, [1 - 2 * TEST_SHARE, 1 - TEST_SHARE])
    is_training = (times <= training_end) & ~np.isin(sources, withheld) & ~np.isin(targets, withheld)
    first = int(np.searchsorted(times, test_start, "right"))
    batches = [slice(start, start + BATCH) for start in range(first, len(times), BATCH)]

    tests = {}
    kinds = {
        "random": random_negatives(sources, targets, batches),
        "historical": historical_negatives(pairs, times, batches),
    }
    for (kind, negatives), memory in zip(kinds.items(), memories):
        tests[kind] = []
        for batch, drawn in zip(batches, negatives):
            history = np.flatnonzero((is_training | (times > training_end))[: batch.start])
            bank = remembered([pairs[at] for at in history], times[history], memory)
            asked = pairs[batch] + drawn
            events = [[*pair, time] for pair, time in zip(asked, times[batch].tolist() * 2)]
            tests[kind].append({"events": events, "edgebank": [int(pair in bank) for pair in asked]})
    events = [[*pair, time] for pair, time in zip(pairs, times.tolist())]
    training = [event for event, is_kept in zip(events, is_training) if is_kept]
    json.dump({"events": events, "training": training, "tests": tests}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4:])
