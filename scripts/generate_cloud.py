"""Draw the labelled, unlabelled and test points of one point cloud."""

from boundaudit.data.clouds import cloud_sample
from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.seeds import stream

with current_job() as job:
    s = job.settings
    sizes = {"labelled": s.labelled[-1], "unlabelled": s.unlabelled[-1], "test": 1000}
    samples = (
        (key(part, run), cloud_sample(stream(s.seed, s.cloud, part, run), s.cloud, size, s.noise))
        for part, size in sizes.items()
        for run in range(s.replicates)
    )
    write_arrays(job.outputs[0], samples)
