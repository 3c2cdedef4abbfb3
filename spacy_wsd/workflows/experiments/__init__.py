"""The experiments of Yatabe and Sasaki (2019), on any labelled words and any genres of unlabelled text."""

from .experiment import run_experiments

__all__ = ["run_experiments"]
