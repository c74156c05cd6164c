"""The experiments of the workflow, from settings and stored arrays to tidy rows."""
