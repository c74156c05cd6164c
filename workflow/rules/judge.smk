# Stage 4: turn measurements into verdicts, slopes and the summaries that figures show.


rule judge_mercer:
    input:
        mercer_measured("errors"),
    output:
        "results/judged/{study}/verdicts.csv",
        "results/judged/{study}/cells.csv",
    log:
        "results/logs/judge_mercer/{study}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=job("judge_mercer", mercer_fitting, **only(CONFIG, "alpha", "delta")),
    message:
        "Judging the bounds: {wildcards.study}"
    shell:
        STEP


rule judge_mercer_rates:
    input:
        mercer_measured("errors", "population"),
    output:
        "results/judged/{study}/rates.csv",
        "results/judged/{study}/curves.csv",
        "results/judged/{study}/schedules.csv",
        "results/judged/{study}/means.csv",
        "results/judged/{study}/ignoring.csv",
    log:
        "results/logs/judge_mercer_rates/{study}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=job("judge_mercer_rates"),
    message:
        "Judging the rates: {wildcards.study}"
    shell:
        STEP


rule judge_erm:
    input:
        "results/measured/tails.npz",
        ERM_MEASURED,
    output:
        "results/judged/yan2009/verdicts.csv",
        "results/judged/yan2009/cells.csv",
        "results/judged/yan2009/sharpness.csv",
    log:
        "results/logs/judge_erm.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        job=job(
            "judge_erm",
            dict(CONFIG.yan2009) | only(CONFIG, "seed", "alpha", "delta"),
            epsilon=CONFIG.tails.epsilon,
            problems=CONFIG.problems,
        ),
    message:
        "Judging the bounds: yan2009"
    shell:
        STEP


rule judge_erm_rates:
    input:
        ERM_MEASURED,
    output:
        "results/judged/yan2009/rates.csv",
        "results/judged/yan2009/curves.csv",
        "results/judged/yan2009/means.csv",
    log:
        "results/logs/judge_erm_rates.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        job=job(
            "judge_erm_rates",
            only(CONFIG.yan2009, "sizes", "dependence"),
            problems=CONFIG.problems,
        ),
    message:
        "Judging the rates: yan2009"
    shell:
        STEP


rule judge_graphs:
    input:
        "results/measured/digits.csv",
        expand("results/measured/graph/{cloud}.csv", cloud=CONFIG.clouds),
    output:
        "results/judged/digits.csv",
        "results/judged/graph.csv",
    log:
        "results/logs/judge_graphs.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("judge_graphs"),
    message:
        "Averaging the graph estimator's errors"
    shell:
        STEP


rule judge_borders:
    output:
        "results/judged/borders.csv",
    log:
        "results/logs/judge_borders.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("judge_borders"),
    message:
        "Mapping where the theorems fail"
    shell:
        STEP


rule judge_user:
    input:
        claim_file,
    output:
        "results/judged/claims/{name}/verdicts.csv",
        "results/judged/claims/{name}/cells.csv",
        "results/judged/claims/{name}/rates.csv",
        "results/judged/claims/{name}/curves.csv",
    log:
        "results/logs/judge_user/{name}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        job=job("judge_user", claim_code, **only(CONFIG, "seed", "alpha")),
    message:
        "Judging your claims: {wildcards.name}"
    shell:
        STEP


rule calibrate:
    output:
        reported("calibration"),
    log:
        "results/logs/calibrate.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    params:
        job=job("calibrate", dict(CONFIG.calibration), seed=CONFIG.seed),
    message:
        "Calibrating the judges"
    shell:
        STEP


rule collect:
    input:
        expand("results/judged/{source}/{table}.csv", source=SOURCES, table=["verdicts", "rates"]),
    output:
        reported("verdicts"),
        reported("rates"),
    log:
        "results/logs/collect.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("collect"),
    message:
        "Collecting the verdicts"
    shell:
        STEP
