# What the run was made with, and how it compares with the committed reference run.


rule record:
    input:
        TOTALS,
    output:
        RECORD,
    log:
        "results/logs/record.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job(
            "record",
            config=CONFIG.model_dump(),
            reference=content_hash(ROOT.glob("results/reference/*.*")),
        ),
    message:
        "Comparing with the reference run"
    shell:
        STEP


# It declares no output: Snakemake would take a committed file for a finished one.
rule reference:
    input:
        TOTALS,
        [path for path in TABLES if "macros" not in path],
        expand("results/figures/{name}.png", name=GROUPS["overview"][0]),
        "results/provenance.json",
    log:
        "results/logs/reference.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("reference"),
    message:
        "Replacing results/reference"
    shell:
        STEP
