"""How the claims, and the methods, are called in figures and tables."""

TITLES = {
    "wang2017.property1": "Property 1",
    "wang2017.graph_identity": "Graph identity",
    "wang2017.lemma1": "Lemma 1",
    "wang2017.theorem1": "Theorem 1",
    "wang2017.theorem2": "Theorem 2",
    "wang2017.theorem3": "Theorem 3",
    "yan2009.lemma1_1": "Lemma 1.1",
    "yan2009.theorem2_1": "Theorem 2.1",
    "yan2009.theorem2_2": "Theorem 2.2",
    "yan2009.covering": "Bound (11)",
    "yan2009.lemma2_3": "Lemma 2.3",
    "yan2009.theorem2_4a": "Theorem 2.4(1)",
    "yan2009.theorem2_4b": "Theorem 2.4(2)",
    "baseline.chernoff_kl": "Chernoff–KL",
    "baseline.iid_bernstein": "i.i.d. Bernstein",
    "baseline.iid_theorem3": "i.i.d. Theorem 3",
    "combined.theorem3": "Combined theorem",
}
PAPERS = {"wang2017": "Wang", "yan2009": "Yan"}
# Steps of a proof, which bound something other than their theorem's own left side.
STEPS = ("order", "norm")


def title(claim: str) -> str:
    """A user's claim keeps its own name."""
    if claim not in TITLES:
        return claim
    paper = PAPERS.get(claim.split(".")[0])
    return f"{paper}, {TITLES[claim]}" if paper else TITLES[claim]


def words(name: str) -> str:
    return name.replace("_", " ")
