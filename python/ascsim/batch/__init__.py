"""Judges the cases of a manifest, each in processes of its own, on this machine or on a Ray cluster."""

from .ledger import read
from .records import Record, Summary, Verdict
from .runner import run

__all__ = ["Record", "Summary", "Verdict", "read", "run"]
