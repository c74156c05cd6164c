# Stage 5: figures, tables, notebooks and the paper.

for group, (names, tables) in GROUPS.items():

    rule:
        name:
            f"plot_{group}"
        input:
            tables,
        output:
            [figure_files(name, group) for name in names],
        log:
            f"results/logs/plot_{group}.log",
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            job=job("plot", group=group, drawing=fingerprint(DRAWINGS / f"{group}.py")),
        message:
            f"Drawing: {', '.join(names)}"
        shell:
            STEP.replace("{rule}", "plot")


rule plot_claims:
    input:
        expand(
            "results/judged/claims/{{name}}/{table}.csv",
            table=["verdicts", "cells", "rates", "curves"],
        ),
    output:
        report(
            directory("results/figures/claims/{name}"),
            patterns=["{claim}.png"],
            caption="../report/your_claims.rst",
            category="Your claims",
            labels={"file": "{name}", "claim": "{claim}"},
        ),
    log:
        "results/logs/plot_claims/{name}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        job=job("plot_claims"),
    message:
        "Drawing your claims: {wildcards.name}"
    shell:
        STEP


rule tabulate_results:
    input:
        TOTALS,
        judged("borders", "digits", "yan2009/cells", "yan2009/sharpness"),
        judged("wang2017/cells", "wang2017/means", "wang2017/schedules"),
        judged("combined/cells", "combined/ignoring"),
    output:
        TABLES,
    log:
        "results/logs/tabulate_results.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job("tabulate_results", config=CONFIG.model_dump(), figures=FIGURE_RULES),
    message:
        "Writing the tables"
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
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job("run_notebook", notebook_code),
    message:
        "Running the notebook: {wildcards.notebook}"
    shell:
        STEP


rule typeset:
    input:
        TABLES,
        expand("results/figures/{name}.pdf", name=FIGURE_RULES),
    output:
        report(
            "results/paper.pdf",
            caption="../report/paper.rst",
            category="Overview",
            labels={"result": "paper"},
        ),
    log:
        "results/logs/typeset.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job("typeset", sources=content_hash(ROOT.glob("paper/*.tex"))),
    message:
        "Typesetting the paper"
    shell:
        STEP
