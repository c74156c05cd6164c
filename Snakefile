"""Replicate and audit Wang, Peng and Li (2017) and Yan and Cao (2009).

generate → fit → measure → judge → render. docs/outputs.md lists what each stage writes.
"""

from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/workflow/config/default.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/generate.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/judge.smk"


rule all:
    default_target: True
    input:
        "results/verdicts.csv",
        "results/calibration.csv",
        "results/judged/borders.csv",
        "results/judged/digits.csv",
        "results/samples/gallery/manifolds.csv",
