"""python -m benchmarks.gallery [--only PART …] [--seeds N] [--first-seed N] [--theorems NAME …]"""

import argparse
import math
from collections.abc import Callable, Iterable, Mapping
from statistics import median

from benchmarks.gallery import (
    GALLERY,
    TUNED,
    Row,
    Theorems,
    ablations,
    costs,
    families,
    speed,
    timed,
)
from tabulate import tabulate

from boundaudit.claims.bound import Bound
from boundaudit.claims.verdicts import Verdict
from boundaudit.search.audit import Options, audit

# The seeds of each part by default. The search was tuned on seeds below FIRST_SEED.
SEEDS = {"variants": 20, "theorems": 1, "planted": 4, "peers": 3, "ablations": 2}
PARTS, FIRST_SEED = [*SEEDS, "speed", "costs"], 1000
PEER_SECONDS, SPLITTING_SECONDS = 5, 30
PATIENCE = 15  # A peer gets at least so many times our time, however slow the machine is.


def show(rows: Iterable[Row], *header: str) -> None:
    print(tabulate(rows, header, "github", floatfmt=".3g"), end="\n\n", flush=True)


def medians(title: str, values: Mapping[str, float]) -> None:
    groups = {
        "all": values.keys(),
        "tuned on": values.keys() & TUNED,
        "others": values.keys() - TUNED,
    }
    parts = (
        f"{median(values[key] for key in keys):.3g} ({len(keys)} {name})"
        for name, keys in groups.items()
        if keys
    )
    print(f"{title}: {', '.join(parts)}\n", flush=True)


def runs(pairs: Iterable[tuple[Bound, int]]) -> tuple[list[Verdict], list[float]]:
    """The verdict and the CPU seconds of each claim with its seed.

    The survey of a refuted claim is left out, since it starts after the witness is certified.
    """
    timings = [timed(audit, claim, Options(seed=seed, survey=False)) for claim, seed in pairs]
    return [verdict for verdict, _ in timings], [seconds for _, seconds in timings]


def counted(verdicts: list[Verdict], *words: str) -> int:
    return sum(each.verdict in words for each in verdicts)


def false_variants(theorems: Theorems, seeds: range) -> None:
    rows, times = [], {}
    for name, theorem in theorems.items():
        verdicts, seconds = runs((theorem["false"], seed) for seed in seeds)
        refuted = [each for each in verdicts if each.verdict == "refuted"]
        undrawn = [each for each in refuted if not each.decisive.drawn]
        falls, times[name] = counted(verdicts, "refuted", "growing"), median(seconds)
        certified = sum(each.decisive.certified for each in undrawn)
        rows.append([name, falls, len(undrawn), certified, times[name], max(seconds)])
        print(*rows[-1], flush=True)
    show(rows, "Variant", "Falls", "With no draws", "Certified", "CPU s", "Slowest")
    medians("Median CPU seconds to a shrunk and certified witness", times)


def true_theorems(theorems: Theorems, seeds: range) -> None:
    rows, times = [], {}
    for name, theorem in theorems.items():
        verdicts, seconds = runs((theorem["true"], seed) for seed in seeds)
        falls, times[name] = counted(verdicts, "refuted", "growing"), median(seconds)
        rows.append([name, falls, counted(verdicts, "inconclusive"), times[name], max(seconds)])
        print(*rows[-1], flush=True)
    show(rows, "Theorem", "Falls", "Inconclusive", "CPU s", "Slowest")
    medians("Median CPU seconds to a true theorem's verdict", times)


def planted_faults(seeds: range) -> None:
    rows = []
    for family in [*families.TUNED, *families.UNTUNED]:
        pairs = [(families.planted(family, seed), seed) for seed in seeds]
        false, _ = runs((pair.false, seed) for pair, seed in pairs)
        true, seconds = runs((pair.true, seed) for pair, seed in pairs)
        counts = counted(false, "refuted"), counted(true, "consistent"), counted(true, "refuted")
        rows.append([pairs[0][0].true.name, family in families.TUNED, *counts, median(seconds)])
        print(*rows[-1], flush=True)
    show(rows, "Family", "Tuned on", "Faults found", "True: consistent", "Refuted", "CPU s")


def _peer(
    tool: Callable[[Bound, int, float], float], claim: Bound, seeds: range, limit: float
) -> float:
    """Its median time. Once most seeds have found nothing, the others could not change that."""
    times = list[float]()
    for seed in seeds:
        if 2 * times.count(math.inf) > len(seeds):
            return math.inf
        times.append(tool(claim, seed, limit))
    return median(times)


def beside_peers(theorems: Theorems, seeds: range) -> None:
    """A peer that finds nothing counts with its time limit, so such a ratio is an upper bound."""
    from benchmarks.gallery import peers

    rows, first, whole, swept = [], {}, {}, {}
    for name, theorem in theorems.items():
        if (claim := theorem["false"]).up_to_constant:
            continue
        runs([(claim, seeds.stop)])  # so that no tool pays for an import
        ours = median(peers.ours(claim, seed) for seed in seeds)
        shrunk = median(runs((claim, seed) for seed in seeds)[1])
        tools = [peers.evolution, peers.targeted] if claim.space else [peers.subset_sampling]
        limit = max(PEER_SECONDS if claim.space else SPLITTING_SECONDS, PATIENCE * ours)
        best = limit
        for tool in tools:  # a later one need not go on past the time to beat
            best = min(best, _peer(tool, claim, seeds, best))
        first[name], whole[name], sweep = ours / best, shrunk / best, math.nan
        if claim.space:
            sweep = min(_peer(peers.sweep, claim, seeds, limit), limit)
            swept[name] = ours / sweep
        rows.append([name, ours, shrunk, best, sweep, first[name], whole[name], ours / sweep])
        print(*rows[-1], flush=True)
    times = "Ours", "With shrinking", "Best optimiser", "Sweep"
    show(rows, "Variant", *times, "Ours / best", "With shrinking / best", "Ours / sweep")
    medians("Median of our time to a witness over the best optimiser's", first)
    medians("The same, with our shrinking and certificate", whole)
    medians("Median of our time to a witness over the sweep's", swept)


def speeds() -> None:
    ratios = "Over a bare loop", "Over one that rejects"
    show(speed.inequalities(), "Inequality", "Cells", "CPU s", "Cells/s", *ratios)
    show(speed.tails(), "Tail", "CPU s", "Laws/s", "Laws × levels/s", ratios[0])


def listing_costs() -> None:
    show(costs.listings(), "Atoms", "n", "Classes", "ms", "ns a class", "Against n = 400")
    show(costs.chains(), "States", "Tail", "Simulated", "Exact ms", "Simulated ms", "Ratio")


def main() -> None:
    parser = argparse.ArgumentParser(description="The search on the gallery, beside its peers.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seeds", type=int, help=f"by default {SEEDS}")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--theorems", nargs="+", choices=GALLERY, default=GALLERY, metavar="NAME")
    arguments = parser.parse_args()
    theorems, first = {name: GALLERY[name] for name in arguments.theorems}, arguments.first_seed
    seeds = {part: range(first, first + (arguments.seeds or own)) for part, own in SEEDS.items()}
    header = "Without", "Misses", "CPU s", "Which"
    parts = {
        "variants": lambda: false_variants(theorems, seeds["variants"]),
        "theorems": lambda: true_theorems(theorems, seeds["theorems"]),
        "planted": lambda: planted_faults(seeds["planted"]),
        "peers": lambda: beside_peers(theorems, seeds["peers"]),
        "ablations": lambda: show(ablations.missed(seeds["ablations"]), *header),
        "speed": speeds,
        "costs": listing_costs,
    }
    for part in arguments.only:
        parts[part]()


if __name__ == "__main__":
    main()
