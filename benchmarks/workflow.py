"""Measure the default run: on one core, on two, and at ten times the sample sizes.

Each run starts from nothing in a temporary folder. docs/performance.md has the figures.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from tabulate import tabulate

ROOT = Path(__file__).resolve().parents[1]
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    disk: int
    rules: dict[str, list[dict[str, float]]]

    def seconds(self, rule: str) -> float:
        return sum(job["cpu_s"] for job in self.rules[rule])

    def megabytes(self, *rules: str) -> float:
        jobs = [job for rule in rules or self.rules for job in self.rules[rule]]
        return max(job["max_rss"] for job in jobs) * RSS_UNIT / 1e6

    @property
    def overhead(self) -> float:
        """The share of CPU time outside the steps' work. A notebook's kernel imports after the
        step has started, so notebooks count as overhead whole, as does Snakemake itself."""
        jobs = [job for rule, jobs in self.rules.items() if rule != "run_notebook" for job in jobs]
        return 1 - sum(job["cpu_s"] - job["start_up_s"] for job in jobs) / self.cpu


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(cores: int, config: dict[str, Any]) -> Run:
    print(f"Running on {cores} core(s), {'larger' if config else 'default'} sizes", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "config.json").write_text(json.dumps(config))
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
        command += ["--cores", str(cores), "--quiet", "all", "--configfile", "config.json"]
        wall, cpu = time.perf_counter(), children_seconds()
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        wall, cpu = time.perf_counter() - wall, children_seconds() - cpu
        results, rules = Path(scratch, "results"), defaultdict(list)
        for log in results.glob("logs/**/*.log"):
            rule = log.relative_to(results / "logs").parts[0].removesuffix(".log")
            rules[rule].append(json.loads(log.read_text().splitlines()[-1]))
        return Run(wall, cpu, sum(path.stat().st_size for path in results.rglob("*")), rules)


def larger_sizes() -> dict[str, Any]:
    """The sizes of large.yaml, with the default's replicates."""
    large = yaml.safe_load((ROOT / "workflow/config/large.yaml").read_bytes())
    return {
        study: {key: value for key, value in keys.items() if key not in ("replicates", "seeds")}
        for study, keys in large.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-scaling", action="store_true", help="leave out the larger sizes")
    arguments = parser.parse_args()
    runs = {"1 core": run(1, {}), "2 cores": run(2, {})}
    if not arguments.skip_scaling:
        runs["2 cores, 10× sizes"] = run(2, larger_sizes())
    one, two, *larger = runs.values()
    rows = [
        [name, r.wall, r.cpu, f"{r.overhead:.1%}", r.megabytes(), r.disk / 1e6]
        for name, r in runs.items()
    ]
    header = ["run", "wall s", "CPU s", "start-up", "largest job MB", "results MB"]
    print(tabulate(rows, header, "github", floatfmt=".0f"))
    print(f"\nTwo cores are {one.wall / two.wall:.2f} times as fast as one.")
    for big in larger:
        time_ratio, memory_ratio = big.cpu / two.cpu, big.megabytes() / two.megabytes()
        print(
            f"At ten times the sizes: {time_ratio:.1f}× the CPU, {memory_ratio:.1f}× the memory.\n"
        )
        by_rule = [
            [rule, two.seconds(rule), big.seconds(rule), two.megabytes(rule), big.megabytes(rule)]
            for rule in sorted(big.rules, key=big.seconds, reverse=True)
        ]
        print(
            tabulate(by_rule, ["rule", "CPU s", "at 10×", "MB", "at 10×"], "github", floatfmt=".0f")
        )


if __name__ == "__main__":
    main()
