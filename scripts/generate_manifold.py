"""Draw the samples of one exact manifold. Each smaller size is the start of the largest."""

from boundaudit.data.samples import manifold_sample
from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.seeds import stream

with current_job() as job:
    s = job.settings
    samples = (
        (
            key(m, run),
            manifold_sample(
                stream(s.seed, s.study, s.manifold, m, run), s.manifold, s.size, m, s.noise
            ),
        )
        for m in s.dependence
        for run in range(s.replicates)
    )
    write_arrays(job.outputs[0], samples)
