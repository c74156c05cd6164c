"""Estimators and their solvers."""
