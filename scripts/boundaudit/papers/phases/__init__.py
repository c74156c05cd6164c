"""When does Wang's algorithm converge with no ridge term? Three theorems and a phase diagram.

N of the ν nodes have labels. The penalty (μ/ν²) Σ_ij W_ij (F_i − F_j)² sees a function only through
its values F at the nodes. Positions on the circle and on the flat tori are in radians.
"""

TITLE, AUTHOR = "When Wang's algorithm converges", ""
CLAIMS = ["circle", "cliques", "spikes"]
COMES_WITH = "wang2017"  # the findings on Wang's algorithm rest on the phase diagram
