# Stage 1: draw the data.


rule generate_manifold:
    output:
        "results/samples/{study}/{manifold}.npz",
    log:
        "results/logs/generate_manifold/{study}-{manifold}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    params:
        job=job("generate_manifold", mercer_sampling),
    message:
        "Sampling: {wildcards.study}, {wildcards.manifold}"
    shell:
        STEP


rule generate_cloud:
    output:
        "results/samples/graph/{cloud}.npz",
    log:
        "results/logs/generate_cloud/{cloud}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job(
            "generate_cloud",
            only(CONFIG.graph, "labelled", "unlabelled", "noise", "replicates"),
            seed=CONFIG.seed,
        ),
    message:
        "Sampling: {wildcards.cloud}"
    shell:
        STEP


rule generate_digits:
    output:
        "results/samples/digits.npz",
    log:
        "results/logs/generate_digits.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("generate_digits", only(CONFIG.digits, "replicates"), seed=CONFIG.seed),
    message:
        "Splitting the digits"
    shell:
        STEP


rule generate_process:
    output:
        "results/samples/yan2009/{loss}-{dimension}.npz",
    log:
        "results/logs/generate_process/{loss}-{dimension}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        job=job(
            "generate_process",
            only(CONFIG.yan2009, "sizes", "dependence", "replicates"),
            seed=CONFIG.seed,
        ),
    message:
        "Sampling: {wildcards.loss} loss, d = {wildcards.dimension}"
    shell:
        STEP


rule generate_gallery:
    output:
        "results/samples/gallery/manifolds.csv",
        "results/samples/gallery/processes.csv",
    log:
        "results/logs/generate_gallery.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("generate_gallery", only(CONFIG, "seed", "manifolds")),
    message:
        "Sampling for the gallery"
    shell:
        STEP
