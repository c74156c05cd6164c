"""The claims of the audited papers: a file a claim."""
