"""Audit the bounds and rates of learning theory.

The names in ``__all__`` are the public interface; every submodule is internal. They load on
first use, so that a workflow step or ``boundaudit --help`` pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundaudit.audit.claims import ClaimError, InequalityClaim, RateClaim, TailClaim
    from boundaudit.checking import check
    from boundaudit.models.laprls import LapRLS, LapRLSCV

__all__ = ["ClaimError", "InequalityClaim", "LapRLS", "LapRLSCV", "RateClaim", "TailClaim", "check"]

_HOMES = {
    "check": "boundaudit.checking",
    "ClaimError": "boundaudit.audit.claims",
    "InequalityClaim": "boundaudit.audit.claims",
    "RateClaim": "boundaudit.audit.claims",
    "TailClaim": "boundaudit.audit.claims",
    "LapRLS": "boundaudit.models.laprls",
    "LapRLSCV": "boundaudit.models.laprls",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'boundaudit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
