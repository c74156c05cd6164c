"""Figures and tables, drawn from tidy result tables. Nothing here computes a statistic."""
