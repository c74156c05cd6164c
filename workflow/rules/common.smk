# The validated configuration, and the one way in which every rule runs its script.

import json
import os
import shutil
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
SCRIPTS = ROOT / "scripts"
PYTHON = sys.executable
sys.path.insert(0, str(SCRIPTS))

from boundaudit.pipeline.config import load_config
from boundaudit.pipeline.fingerprint import PACKAGE, content_hash, fingerprint
from boundaudit.pipeline.job import PARTIAL
from boundaudit.pipeline.summary import summary
from boundaudit.render.article import INSTALL

try:
    CONFIG = load_config(config)
except ValueError as error:
    print(f"Error in the configuration: {error}", file=sys.stderr, flush=True)
    # Snakemake would wrap any exception, SystemExit too, in a traceback of the Snakefile.
    os._exit(2)

# A rule runs the script of its own name. Errors reach the terminal as well as the log.
STEP = (
    "{PYTHON:q} {SCRIPTS:q}/{rule}.py {params.job:q} --input {input:q} --output {output:q}"
    " 2>&1 >{log:q} | tee -a {log:q} >&2"
)


wildcard_constraints:
    study="wang2017|combined",
    manifold="circle|sphere|torus",
    cloud="swiss_roll|two_moons",
    loss="[a-z]+",
    dimension=r"\d+",
    name=r"[\w-]+",
    notebook=r"\w+",


def job(script, settings=None, **more):
    """The argument of a script: its wildcards, its settings, and a hash of the code it imports.

    Snakemake reruns a job when this changes. `settings` may be a function of the wildcards.
    """

    def argument(wildcards):
        given = settings(wildcards) if callable(settings) else settings or {}
        code = fingerprint(SCRIPTS / f"{script}.py")
        return json.dumps({**given, **more, **wildcards, "code": code}, sort_keys=True)

    return argument


def only(settings, *keys):
    """The settings that a step reads, so that a change to the others does not rerun it."""
    return {key: dict(settings)[key] for key in keys}


def mercer(wildcards):
    return CONFIG.mercer(wildcards.study)


def mercer_sampling(wildcards):
    study = mercer(wildcards)
    sampling = only(study, "seed", "dependence", "replicates", "noise")
    return sampling | {"size": study["sizes"][-1]}


def mercer_fitting(wildcards):
    return {key: value for key, value in mercer(wildcards).items() if "population" not in key}


def mercer_measured(*names):
    def paths(wildcards):
        return expand(
            "results/measured/{study}/{manifold}/r={r}/{table}.csv",
            study=wildcards.study,
            manifold=CONFIG.exact_manifolds,
            r=mercer(wildcards)["smoothness"],
            table=names,
        )

    return paths


def claim_file(wildcards):
    return CONFIG.claim_files[wildcards.name]


def claim_code(wildcards):
    return {"claim_code": fingerprint(Path(claim_file(wildcards)))}


ERM_MEASURED = [f"results/measured/yan2009/{loss}-{d}.npz" for loss, d in CONFIG.problems]
SOURCES = ["wang2017", "yan2009", "combined", *(f"claims/{name}" for name in CONFIG.claim_files)]
