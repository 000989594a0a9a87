"""What is wrong with a table, judged from each row's neighbours."""

from knnviz.analysis.inspection.checks import examine, inspect
from knnviz.analysis.inspection.report import Report

__all__ = ["Report", "examine", "inspect"]
