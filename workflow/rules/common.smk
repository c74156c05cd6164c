# The validated configuration, the one way in which a rule runs its script, and the functions that
# the other rule files use. Every name in capitals is set once, in one file, and never changed.

import atexit
import json
import os
import shutil
import sys
from dataclasses import asdict
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

if os.name == "nt":
    raise WorkflowError("The workflow needs Linux or macOS. On Windows, run it under WSL.")

STEPS = ROOT / "scripts/steps"
sys.path.insert(0, str(STEPS.parent))

from boundaudit.papers import registry
from boundaudit.papers.overview.words import files_of_words, words_of
from boundaudit.papers.registry import about, claim_modules, modules_named, schema
from boundaudit.papers.steps import only, paper_products
from boundaudit.pipeline import history, run
from boundaudit.pipeline.article import INSTALL
from boundaudit.pipeline.config import load_config, with_defaults
from boundaudit.pipeline.config_files import check_files
from boundaudit.pipeline.experiment_plans import by_name, plans_of_files, runs
from boundaudit.pipeline.fingerprint import content_hash, fingerprint
from boundaudit.pipeline.job import step_environment
from boundaudit.pipeline.products import FigureGroup, Products, judged
from boundaudit.pipeline.progress import show_progress
from boundaudit.pipeline.project import PACKAGE, SetupError, project
from boundaudit.pipeline.reads import edition
from boundaudit.pipeline.summary import summary

if project() != ROOT.resolve():
    raise WorkflowError(
        f"These rules belong to the package in {ROOT}, but that in {PACKAGE} is imported."
    )

DEFAULTS = ROOT / "workflow/config/default.yaml"
try:
    check_files(CONFIG_FILES)
    FILE_FOLDERS = [CALLERS_FOLDER, *(path.parent for path in CONFIG_FILES)]
    CONFIG = load_config(schema(), with_defaults(config, DEFAULTS), FILE_FOLDERS)
    PAPERS = registry.chosen(CONFIG)
    OWN_PLANS = plans_of_files(STEPS / "experiments/plan.py", CONFIG.experiments)
    # A rule that has no other input takes this one, and pipeline/history.py says why. In a
    # user's Snakefile, the folders results/ and .snakemake/ are the user's business.
    HISTORY = [] if IMPORTED else [history.marker()]
except SetupError as error:
    raise WorkflowError(str(error)) from None

OWN_EXPERIMENTS = {plan.name: plan.source for plan in OWN_PLANS}
WHOLE = PAPERS == registry.PAPERS
PAPER_PRODUCTS = {paper: paper_products(paper, CONFIG) for paper in PAPERS}

if not (IMPORTED or FULL_ACCOUNT):
    show_progress(logger)

os.environ.update(step_environment(STEPS))
# Errors reach the terminal as well as the log.
STEP = (
    'PYTHONPATH="$BOUNDAUDIT_PATH" "$BOUNDAUDIT_PYTHON" -P "$BOUNDAUDIT_STEPS"/{params.job:q}'
    " --parent $PPID --input {input:q} --output {output:q} 2>&1 >{log:q} | tee -a {log:q} >&2"
)
TOTALS = [
    "results/verdicts.csv",
    "results/rates.csv",
    *(["results/calibration.csv"] if WHOLE else []),
]
RECORD = ["results/provenance.json", *(["results/comparison.txt"] if PAPERS else [])]
STORED_CONFIG = "results/config.yaml"
OPTIONS = {"seed": CONFIG.seed, "alpha": CONFIG.alpha}
# What `drawing` in pipeline/plots.py takes. The style's hash has an edit to it redraw the figures.
LOOK = {
    "width": CONFIG.figures.width,
    "style": CONFIG.figures.style,
    "content": content_hash([Path(CONFIG.figures.style)]) if CONFIG.figures.style else None,
}
# The suffixes of each figure's files.
KINDS = list(dict.fromkeys(["png", *CONFIG.figures.formats, "csv"]))


wildcard_constraints:
    name=r"[\w-]+",
    notebook=r"\w+",


def job(script, settings=None, modules=(), **more):
    """A script in scripts/steps/, and its argument: the wildcards, the settings, and a hash of the
    code that it and the `modules` import.

    Snakemake reruns a job when this changes. `settings` may be a function of the wildcards.
    """

    def arguments(wildcards):
        given = settings(wildcards) if callable(settings) else settings or {}
        code = {"modules": modules, "code": fingerprint(STEPS / f"{script}.py", *modules)}
        return [f"{script}.py", json.dumps({**given, **more, **wildcards, **code}, sort_keys=True)]

    return arguments


def calling(function, settings=None, modules=(), **more):
    """The job that calls "module:function" under papers/, and writes what that returns."""
    call = f"boundaudit.papers.{function}"
    return job("call", settings, [call.partition(":")[0], *modules], call=call, **more)


def read_before(name):
    """The settings with which a job records what a user's code reads, and reruns if that changes."""
    importer = __name__ if IMPORTED else ""  # a Snakefile may import these rules several times
    record = Path(".snakemake/reads", importer, f"{name}.json")
    return {"record": str(record), "edition": edition(record)}


def reported(table):
    """A table in results/ that Snakemake's own report shows."""
    return report(
        f"results/{table}.csv", f"../report/{table}.rst", "Overview", labels={"result": table}
    )


def stage_job(stage):
    """It depends on its own experiment alone: on its file or its settings, and on what it read."""

    def arguments(wildcards):
        plan = PLANS[wildcards.experiment]
        settings = asdict(plan) | {"stage": stage, "seed": CONFIG.seed, "record": None}
        if not plan.builder:
            settings |= read_before(f"experiments/{wildcards.experiment}/{stage}-{wildcards.part}")
            settings["content"] = content_hash([Path(plan.source)])
        modules = [plan.builder.partition(":")[0]] if plan.builder else []
        return job("experiments/stage", settings, modules)(wildcards)

    return arguments


def measured_parts(wildcards):
    parts = range(PLANS[wildcards.experiment].jobs)
    return [f"results/measured/{wildcards.experiment}/part-{part}.csv" for part in parts]


def claim_file(wildcards):
    """The file is no input, since Snakemake would take braces in its name for wildcards."""
    path = CONFIG.claim_files[wildcards.name]
    names = [Path(other).name for other in CONFIG.claim_files.values()]
    source = Path(path).name if names.count(Path(path).name) == 1 else path
    settings = {"file": path, "source": source, "content": content_hash([Path(path)])}
    return settings | read_before(wildcards.name)


def dataset(wildcards):
    return {"entry": DATASETS[wildcards.name].model_dump()}


def watched_dataset(wildcards):
    return dataset(wildcards) | read_before(f"datasets/{wildcards.name}")


def figure_files(name, paper):
    """A figure in each of its formats. Snakemake's own report shows the PNG."""
    caption = str(PACKAGE / f"papers/{paper}/captions/{name}.rst")
    png = report(
        f"results/figures/{name}.png", caption, about(paper).TITLE, labels={"result": name}
    )
    return [png, *(f"results/figures/{name}.{kind}" for kind in KINDS[1:])]


def notebook_code(wildcards):
    return {"notebook_code": fingerprint(ROOT / f"workflow/notebooks/{wildcards.notebook}.py")}


def results_by_folder(results):
    """The papers' numbered results, by the folder under results/judged/ that has their verdicts."""
    folders = {}
    for name, result in results.items():
        folders.setdefault(result.judged or result.paper, {})[name] = asdict(result)
    return folders


def result_files(name):
    """All that the target of one numbered result builds."""
    drawn = [figure for figure in RESULTS[name].figures if figure in FIGURE_RULES]
    figures = expand("results/figures/{name}.png", name=drawn)
    return [*figures, f"results/tables/{name}.md", CERTIFICATES]


def begin():
    try:
        resumes = run.begin()
    except SetupError as error:
        raise WorkflowError(str(error)) from None
    if resumes:
        logger.info("The last run here was cut off. This one resumes it.")
    if Path.cwd().name == "default" and Path.cwd() != ROOT:
        # Snakemake takes a folder of this name for the workflow's profile, and stops if it is none.
        shutil.copy(ROOT / "profiles/default/config.yaml", "profile.v9+.yaml")


def conclude():
    """Name new runs. Print the verdicts if a file was made from them, which shows them current."""
    run.end()
    for table in map(Path, runs(*OWN_EXPERIMENTS)):
        if history.made_by_last_run(table):
            print(f"The new runs are in {table.resolve()}.", flush=True)
    made = [path for path in REPORT + RECORD if history.made_by_last_run(Path(path))]
    if not made or not (verdicts := summary(Path("results"))):
        return
    print(f"\n{verdicts}")
    if PAPERS:
        print(Path("results/comparison.txt").read_text("utf-8").strip())
    start = "report.html" if REPORT[0] in made else "verdicts.csv"
    print(f"The seed was {CONFIG.seed}.")
    print(f"The results are in {Path('results').resolve()}: start with {start}.", flush=True)
    if REPORT[0] in made and WHOLE and not PAPER:
        print(f"The paper was not built: it needs latexmk ({INSTALL}).", flush=True)


def repeat_mistakes():
    """Print the user's mistakes last. Snakemake has more to say after its handler of errors."""
    if messages := run.mistakes():
        atexit.register(print, "", *messages, sep="\n", file=sys.stderr)
    run.end()
