"""`playground report`: learners' exported progress, summed up for their instructor."""

from .reading import read_class
from .summary import summarise_class
from .writing import write_reports

__all__ = ["read_class", "summarise_class", "write_reports"]
