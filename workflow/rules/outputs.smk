# What this configuration renders. A figure or a table whose study does not run is left out.


def judged(*tables):
    return expand("results/judged/{table}.csv", table=tables)


TOTALS = ["results/verdicts.csv", "results/rates.csv", "results/calibration.csv"]
RECORD = ["results/provenance.json", "results/comparison.txt"]
DRAWINGS = PACKAGE / "render/figures"
EXACT = bool(CONFIG.exact_manifolds)

# For each plotting rule: its figures, and the tables that it reads.
GROUPS = {
    "overview": (
        ["headline", "claims", "borders"],
        [TOTALS[0], *judged("borders", "wang2017/cells", "yan2009/cells")],
    ),
    "gallery": (
        ["manifolds", "processes"],
        expand("results/samples/gallery/{table}.csv", table=["manifolds", "processes"]),
    ),
    "wang2017": (
        ["theorem1", "theorem2", "theorem3", "plane", "schedules"] * EXACT,
        judged("borders", *expand("wang2017/{t}", t=["cells", "curves", "means", "schedules"])),
    ),
    "graphs": (["digits"] + ["unlabelled"] * bool(CONFIG.clouds), judged("digits", "graph")),
    "yan2009": (
        ["tails", "theorem2_2", "theorem2_4", "collapse"],
        judged("borders", *expand("yan2009/{t}", t=["cells", "curves", "means", "sharpness"])),
    ),
    "combined": (
        ["combined"] * (EXACT and CONFIG.combined.dependence != [0]),
        judged("combined/cells", "combined/ignoring", "combined/schedules"),
    ),
}
GROUPS = {group: entry for group, entry in GROUPS.items() if entry[0]}
CATEGORIES = {
    "overview": "Overview",
    "gallery": "Data",
    "wang2017": "Wang, Peng and Li 2017",
    "graphs": "Wang, Peng and Li 2017",
    "yan2009": "Yan and Cao 2009",
    "combined": "Both papers at once",
}

FIGURE_RULES = {name: f"plot_{group}" for group, (names, _) in GROUPS.items() for name in names}
FIGURES = [
    *expand("results/figures/{name}.{kind}", name=FIGURE_RULES, kind=["png", "pdf"]),
    *expand("results/figures/claims/{name}", name=CONFIG.claim_files),
]
TABLES = expand(
    "results/tables/{name}.tex",
    name=["verdicts", "witnesses", "looseness", "slopes_wang2017", "slopes_yan2009"]
    + ["sharpness", "calibration", "settings", "macros"]
    + ["schedules", "slopes_combined"] * EXACT
    + ["slopes_claims"] * bool(CONFIG.claims),
)
NOTEBOOKS = expand("results/notebooks/{name}.html", name=["wang2017", "yan2009", "counterexample"])
PAPER = ["results/paper.pdf"] * bool(shutil.which("latexmk"))


def figure_files(name, group):
    caption, labels = f"../report/{name}.rst", {"result": name}
    png = report(f"results/figures/{name}.png", caption, CATEGORIES[group], labels=labels)
    return [png, f"results/figures/{name}.pdf"]


def reported(table):
    return report(
        f"results/{table}.csv", f"../report/{table}.rst", "Overview", labels={"result": table}
    )


def notebook_code(wildcards):
    return {"notebook_code": fingerprint(ROOT / f"workflow/notebooks/{wildcards.notebook}.py")}


def conclude():
    """Print the verdicts, unless the run was for a single file and so may have left them stale."""
    rules_run = {job.rule.name for job in workflow.dag.jobs}
    if "record" in rules_run:
        shutil.rmtree(PARTIAL, ignore_errors=True)
        print(f"\n{summary(Path('results'))}", flush=True)
    if "all" in rules_run and not PAPER:
        print(f"The paper was not built: it needs latexmk ({INSTALL}).", flush=True)
