"""The ERM problems of the main study."""

from functools import cache

from boundaudit.data.supports import support
from boundaudit.models.erm import Hinge, Insensitive, LinearHinge, Loss, Squared


@cache
def problem(loss: str, dimension: int) -> Loss:
    """The unit ball, but radius 2 for the hinge in the plane, so that its kinks lie inside."""
    x, y = support(dimension, classes=loss == "hinge")
    if loss == "hinge":
        return Hinge(x, y, 2.0) if dimension == 2 else LinearHinge(x, y, 1.0)
    return {"squared": Squared, "insensitive": Insensitive}[loss](x, y, 1.0)
