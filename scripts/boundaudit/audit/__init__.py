"""Claim types and the judges. Nothing here knows a paper."""
