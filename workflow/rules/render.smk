# The papers' figures, tables and notebooks, and the article.

CELLS = [judged(paper, "cells", "outline") for paper in PAPERS]
OVERVIEW = ["headline", "claims", "borders"]
OVERVIEW_GROUPS = [
    FigureGroup(
        "overview",
        "overview.figures",
        OVERVIEW,
        reads=[TOTALS[0], *CELLS, *judged("", "borders", "maps")],
    ),
    FigureGroup(
        "gallery",
        "overview.gallery",
        ["manifolds", "processes"],
        settings=only(CONFIG, "seed", "manifolds"),
    ),
]
FIGURE_GROUPS = [*PRODUCTS.figure_groups, *(OVERVIEW_GROUPS if WHOLE else [])]
FIGURE_RULES = {name: f"plot_{group.name}" for group in FIGURE_GROUPS for name in group.figures}
FIGURE_PAPERS = [(name, group.paper) for group in FIGURE_GROUPS for name in group.figures]
PAPER_FIGURES = expand("results/figures/{name}.{kind}", name=FIGURE_RULES, kind=KINDS)
# The article is laid out for PDF figures of the default width and style. If the configuration asks
# for others, the article's are drawn apart.
DRAWN_APART = any(LOOK.values()) or "pdf" not in KINDS
ARTICLE_FIGURE = (
    "results/figures/article/{name}.pdf" if DRAWN_APART else "results/figures/{name}.pdf"
)

# The article's tables, each with the module that has a function of its name.
OVERVIEW_TABLES = {
    **dict.fromkeys(
        ["faults", "verdicts", "witnesses", "unsettled", "looseness", "calibration", "settings"],
        "boundaudit.papers.overview.tables",
    ),
    **({"slopes_claims": "boundaudit.papers.overview.tables"} if CONFIG.claims else {}),
    "searched": "boundaudit.papers.overview.search",
    "least_constants": "boundaudit.papers.overview.repairs",
}
TABLE_NAMES = ["macros", *OVERVIEW_TABLES, *PRODUCTS.article_tables]
PAPER_TABLES = expand("results/tables/{name}.tex", name=TABLE_NAMES) if WHOLE else []

NOTEBOOKS = expand("results/notebooks/{name}.html", name=PRODUCTS.notebooks)
PAPER = ["results/paper.pdf", "results/supplement.pdf"] if WHOLE and shutil.which("latexmk") else []


for group in FIGURE_GROUPS:

    rule:
        name:
            f"plot_{group.name}"
        input:
            group.reads or HISTORY,
        output:
            [figure_files(name, group.paper) for name in group.figures],
        log:
            f"results/logs/plot_{group.name}.log",
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            job=job("render/plot", group.settings, [group.full_module], look=LOOK),
        shell:
            STEP

    if DRAWN_APART:

        rule:
            name:
                f"plot_{group.name}_for_article"
            input:
                group.reads or HISTORY,
            output:
                expand(ARTICLE_FIGURE, name=group.figures),
            log:
                f"results/logs/plot_{group.name}_for_article.log",
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                job=job(
                    "render/plot", group.settings, [group.full_module], look=dict.fromkeys(LOOK)
                ),
            shell:
                STEP


rule run_notebook:
    input:
        TOTALS,
    output:
        report(
            "results/notebooks/{notebook}.html",
            caption="../report/notebook.rst",
            category="Notebooks",
            labels={"notebook": "{notebook}"},
        ),
    log:
        "results/logs/run_notebook/{notebook}.log",
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job("render/run_notebook", notebook_code),
    shell:
        STEP


# A paper's tables are made from its own results, so that another paper's grid leaves them alone.
for paper, made in PAPER_PRODUCTS.items():
    if WHOLE and made.article_tables:

        rule:
            name:
                f"tabulate_{paper}"
            input:
                made.rates,
                made.quoted,
                judged(paper, "cells", "outline"),
            output:
                expand("results/tables/{name}.tex", name=made.article_tables),
            log:
                f"results/logs/tabulate_{paper}.log",
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                job=job("render/tabulate_paper", modules=[f"boundaudit.papers.{paper}.tables"]),
            shell:
                STEP


if WHOLE:

    rule tabulate_results:
        input:
            TOTALS,
            CELLS,
            PRODUCTS.quoted,
            FOLLOW_UPS,
            judged("", "borders"),
        output:
            expand("results/tables/{name}.tex", name=["macros", *OVERVIEW_TABLES]),
        log:
            "results/logs/tabulate_results.log",
        priority: 2
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            job=job(
                "render/tabulate_results",
                {"config": CONFIG.model_dump(), "figures": FIGURE_RULES},
                [f"boundaudit.papers.overview.{name}" for name in ("tables", "search", "repairs")]
                + modules_named("tables"),
                tables=OVERVIEW_TABLES,
            ),
        shell:
            STEP

    rule typeset:
        input:
            PAPER_TABLES,
            expand(ARTICLE_FIGURE, name=FIGURE_RULES),
        output:
            report(
                "results/paper.pdf",
                caption="../report/paper.rst",
                category="Overview",
                labels={"result": "paper"},
            ),
            report(
                "results/supplement.pdf",
                caption="../report/supplement.rst",
                category="Overview",
                labels={"result": "supplement"},
            ),
        log:
            "results/logs/typeset.log",
        priority: 2
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            job=job("render/typeset", sources=content_hash(ROOT.glob("paper/*.tex"))),
        shell:
            STEP
