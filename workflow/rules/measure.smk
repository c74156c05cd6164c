# Stage 3: measure the errors.


rule measure_mercer:
    input:
        "results/fits/{study}/{manifold}.npz",
    output:
        "results/measured/{study}/{manifold}/r={r}/errors.csv",
        "results/measured/{study}/{manifold}/r={r}/population.csv",
    log:
        "results/logs/measure_mercer/{study}-{manifold}-{r}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    params:
        job=job("measure_mercer", mercer),
    message:
        "Measuring: {wildcards.study}, {wildcards.manifold}, r = {wildcards.r}"
    shell:
        STEP


rule measure_graph:
    input:
        "results/samples/graph/{cloud}.npz",
        "results/fits/graph/{cloud}.npz",
    output:
        "results/measured/graph/{cloud}.csv",
    log:
        "results/logs/measure_graph/{cloud}.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("measure_graph", only(CONFIG.graph, "mu")),
    message:
        "Measuring: {wildcards.cloud}"
    shell:
        STEP


rule measure_digits:
    input:
        "results/samples/digits.npz",
        "results/fits/digits.npz",
    output:
        "results/measured/digits.csv",
    log:
        "results/logs/measure_digits.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("measure_digits"),
    message:
        "Measuring the digits"
    shell:
        STEP


rule measure_erm:
    input:
        "results/samples/yan2009/{loss}-{dimension}.npz",
        "results/fits/yan2009/{loss}-{dimension}.npz",
    output:
        "results/measured/yan2009/{loss}-{dimension}.npz",
    log:
        "results/logs/measure_erm/{loss}-{dimension}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        job=job("measure_erm"),
    message:
        "Measuring: {wildcards.loss} loss, d = {wildcards.dimension}"
    shell:
        STEP


rule measure_tails:
    output:
        "results/measured/tails.npz",
    log:
        "results/logs/measure_tails.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        job=job(
            "measure_tails", only(CONFIG.tails, "processes", "sizes", "long_sizes", "dependence")
        ),
    message:
        "Computing exact tails"
    shell:
        STEP
