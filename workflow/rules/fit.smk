# Stage 2: fit the estimators. A job is a slice of the grid, with all its replicates.


rule fit_mercer:
    input:
        "results/samples/{study}/{manifold}.npz",
    output:
        "results/fits/{study}/{manifold}.npz",
    log:
        "results/logs/fit_mercer/{study}-{manifold}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        job=job("fit_mercer", mercer_fitting),
    message:
        "Fitting: {wildcards.study}, {wildcards.manifold}"
    shell:
        STEP


rule fit_graph:
    input:
        "results/samples/graph/{cloud}.npz",
    output:
        "results/fits/graph/{cloud}.npz",
    log:
        "results/logs/fit_graph/{cloud}.log",
    priority: 1
    threads: 1
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        job=job(
            "fit_graph",
            only(CONFIG.graph, "labelled", "unlabelled", "mu", "ambient", "replicates"),
        ),
    message:
        "Fitting: {wildcards.cloud}"
    shell:
        STEP


rule fit_digits:
    input:
        "results/samples/digits.npz",
    output:
        "results/fits/digits.npz",
    log:
        "results/logs/fit_digits.log",
    priority: 1
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        job=job("fit_digits", dict(CONFIG.digits)),
    message:
        "Fitting the digits"
    shell:
        STEP


rule fit_erm:
    input:
        "results/samples/yan2009/{loss}-{dimension}.npz",
    output:
        "results/fits/yan2009/{loss}-{dimension}.npz",
    log:
        "results/logs/fit_erm/{loss}-{dimension}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        job=job("fit_erm"),
    message:
        "Fitting: {wildcards.loss} loss, d = {wildcards.dimension}"
    shell:
        STEP
