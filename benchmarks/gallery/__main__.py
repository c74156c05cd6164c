"""python -m benchmarks.gallery [--seeds 20] [--only peers verdicts costs] [--theorems NAME …]"""

import argparse
import math
from collections.abc import Mapping
from statistics import median
from typing import Any

from benchmarks.gallery import GALLERY, TUNED, costs, timed
from tabulate import tabulate

from boundaudit import check

PARTS = ["peers", "verdicts", "costs"]
PEER_SEEDS, PEER_SECONDS, SPLITTING_SECONDS = 3, 5, 30


def show(rows: Any, *header: str) -> None:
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


def runs(claim: Any, seeds: int) -> tuple[list[Any], list[float]]:
    pairs = [timed(check, claim, seed=seed, progress=False) for seed in range(seeds)]
    return [report[0] for report, _ in pairs], [seconds for _, seconds in pairs]


def fallen(records: list[Any]) -> int:
    return sum(record["verdict"] in ("refuted", "growing") for record in records)


def verdicts(theorems: Mapping[str, Any], seeds: int) -> None:
    rows, times = [], {}
    for name, theorem in theorems.items():
        (false, seconds), (true, spent) = (runs(theorem[form], seeds) for form in ("false", "true"))
        undrawn = [
            each for each in false if each["witness"] and each["evidence"] in ("exact", "computed")
        ]
        certified = f"{sum(each['certified'] for each in undrawn)}/{len(undrawn)}" * bool(undrawn)
        unsure = sum(each["verdict"] == "inconclusive" for each in true)
        times[name] = median(seconds)
        rows.append(
            [
                name,
                fallen(false),
                certified,
                times[name],
                fallen(true),
                unsure,
                median(spent),
                max(seconds + spent),
            ]
        )
        print(*rows[-1], flush=True)
    show(
        rows,
        "Variant",
        "Falls",
        "Certified",
        "CPU s",
        "Theorem falls",
        "Inconclusive",
        "CPU s",
        "Slowest",
    )
    medians("Median CPU seconds to a shrunk and certified witness", times)


def beside_peers(theorems: Mapping[str, Any]) -> None:
    """A peer that finds nothing counts with its time limit, so such a ratio is an upper bound."""
    from benchmarks.gallery import peers

    rows, ratios, whole = [], {}, {}
    for name, theorem in theorems.items():
        if (claim := theorem["false"]).up_to_constant:
            continue
        check(claim, seed=PEER_SEEDS, progress=False)  # so that no tool pays for an import
        ours = median(peers.ours(claim, seed) for seed in range(PEER_SEEDS))
        tools = [peers.targeted, peers.evolution] if claim.space else [peers.subset_sampling]
        limit, theirs = PEER_SECONDS if claim.space else SPLITTING_SECONDS, []
        for tool in tools:
            times = [tool(claim, seed, limit) for seed in range(PEER_SEEDS - 1)]
            decided = min(times) == math.inf  # the last seed could not change the median
            theirs.append(math.inf if decided else median([*times, tool(claim, len(times), limit)]))
        ratios[name] = ours / min(*theirs, limit)
        whole[name] = median(runs(claim, PEER_SEEDS)[1]) / min(*theirs, limit)
        cells = [f"{each:.3g}" if each < math.inf else f"> {limit}" for each in theirs]
        rows.append(
            [
                name,
                ours,
                *([*cells, ""] if claim.space else ["", "", *cells]),
                ratios[name],
                whole[name],
            ]
        )
        print(*rows[-1], flush=True)
    show(
        rows,
        "Variant",
        "Ours",
        "Hypothesis",
        "Evolution",
        "OpenTURNS",
        "Ours / best",
        "With shrinking",
    )
    medians("Median of our time to a witness over the best peer's", ratios)
    medians("The same, with our shrinking and certificate", whole)


def main() -> None:
    parser = argparse.ArgumentParser(description="The search on the gallery, beside its peers.")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--theorems", nargs="+", choices=GALLERY, default=GALLERY, metavar="NAME")
    arguments = parser.parse_args()
    theorems = {name: GALLERY[name] for name in arguments.theorems}
    if "peers" in arguments.only:
        beside_peers(theorems)
    if "verdicts" in arguments.only:
        verdicts(theorems, arguments.seeds)
    if "costs" in arguments.only:
        show(costs.listings(), "Atoms", "n", "Classes", "ms", "ns a class", "Against n = 400")
        show(costs.chains(), "States", "Tail", "Simulated", "Exact ms", "Simulated ms", "Ratio")


if __name__ == "__main__":
    main()
