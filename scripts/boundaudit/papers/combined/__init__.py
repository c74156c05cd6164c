"""Both papers at once: manifold-regularised least squares on m-dependent samples."""
