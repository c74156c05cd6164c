"""Both papers at once: manifold-regularised least squares on m-dependent samples."""

TITLE, AUTHOR = "Both papers at once", ""
CLAIMS = ["theorem3"]
NEEDS = "wang2017"  # whose estimator it runs
