"""Files in and out, one module per format."""

from .jsonl import tagged_line
from .marker import mark
from .tables import read_table, write_table
from .tagged import write_tagged

__all__ = ["mark", "read_table", "tagged_line", "write_table", "write_tagged"]
