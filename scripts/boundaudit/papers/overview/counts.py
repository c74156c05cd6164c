"""How many claims stand and fall, and through which kind of fault."""

import pandas as pd

from boundaudit.pipeline.frames import where

KINDS = ["substance", "hypothesis", "slip"]  # the gravest first


def counts(verdicts: pd.DataFrame) -> dict[str, int]:
    """`verdicts` has the columns of the outlines. A claim counts under its gravest fault."""
    printed = where(verdicts, published=True, form="printed")
    refuted, plain = where(printed, verdict="refuted"), where(printed, plain_grid="refuted")
    doubted = printed[printed["verdict"] != "consistent"]
    repairs = where(verdicts, published=True, form="repaired")
    searched = where(printed, search="refuted")
    found = {
        "claims": printed["claim"].nunique(),
        "true": printed["claim"].nunique() - doubted["claim"].nunique(),
        "refuted": refuted["claim"].nunique(),
        "refuted on the plain grid": plain["claim"].nunique(),
        "refuted by the search": searched["claim"].nunique(),
        "refuted in a general space": where(searched, search_space="general")["claim"].nunique(),
        "repairs": len(repairs),
        "repairs refuted": len(where(repairs, verdict="refuted")),
        "substance steps": len(where(refuted, kind="substance", step=True)),
        "substance steps on the plain grid": len(where(plain, kind="substance", step=True)),
        "substance bounds on the plain grid": (
            where(plain, kind="substance", step=False)["claim"].nunique()
        ),
    }
    counted: set[str] = set()
    for kind in KINDS:
        claims = set(where(refuted, kind=kind)["claim"]) - counted
        counted |= claims
        found[f"{kind} claims"] = len(claims)
        found[kind] = where(refuted, kind=kind)["fault"].nunique()
        found[f"{kind} on the plain grid"] = where(plain, kind=kind)["fault"].nunique()
    return found
