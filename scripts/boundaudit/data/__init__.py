"""Manifolds, targets and m-dependent processes."""
