# Snakemake reads this by itself, so that `snakemake figures` needs no further option.
cores: all
quiet: [reason, host]
