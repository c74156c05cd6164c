# The words that report.html and results/README.md define. A page takes the topics that it needs.
bounds:
  Refuted: A witness, a case that meets the hypotheses, breaks the bound.
  Consistent: No case that was tried breaks the bound. That is no proof.
  Inconclusive: The evidence cannot decide.
  Cell: One value for each of a claim's parameters.
  Looseness: >-
    The factor by which the bound could shrink where it is tightest. Below 1, the bound fails.
    Tightness is 1 at equality, and nearer to 0 the more room the bound has.
  Exact, computed, simulated: >-
    A witness is exact if it was checked with bounds on all rounding, computed if in floating point,
    and simulated if by sampling.
  Certificate: >-
    A Python file that shows one fault on a small counterexample. Its first part states the claim,
    tests the hypotheses and prints both sides, and its second part bounds every rounding error.
# A rare verdict is a topic of its own.
growing:
  Growing: >-
    The bound is stated up to a constant, and the constant that it needs rises without levelling off.
vacuous:
  Vacuous: "The bound says nothing in any cell: a probability of 1 or more, or an infinite right side."
out-of-scope:
  Out-of-scope: No cell meets the hypotheses, so the bound was not tested.
rates:
  Sharp, faster, slower: >-
    A rate is judged by the slope of the error against the size, on logarithmic axes. It is sharp if
    that agrees with the stated exponent, and otherwise faster or slower. This describes the measured
    sizes only. An inconclusive rate is no evidence for the exponent, and none against it.
papers:
  As printed: >-
    As in the machine transcription (OCR) that we read. We have not consulted the authors.
  Slip: A fault that a constant, a sign or a range mends. It may be the transcription's.
  Fault of substance: One that needs a new hypothesis, or a bound of another form.
