"""Put the tables that share a name, and their columns, one below the other."""

from boundaudit.pipeline.job import current_job

with current_job() as job:
    for output in job.outputs:
        tables = [x.read_bytes().partition(b"\n") for x in job.inputs if x.name == output.name]
        output.write_bytes(b"".join([*tables[0][:2], *(rows for *_, rows in tables)]))
