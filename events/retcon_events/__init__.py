"""An append-only, hash-chained log of entries in Redis. It knows nothing of combat or HTTP."""

from .canonical import canonical
from .entries import FORMAT, Entry, read_entry
from .export import BadExport, Export

__all__ = ["FORMAT", "BadExport", "Entry", "Export", "canonical", "read_entry"]
