"""Choosing where batches are worked on: in this process, in several, or on Ray."""

import os
import sys
from functools import partial

from ..errors import InputError
from ..records import Mapper
from .workers import map_here, map_in_processes


def mapper_for(jobs: int | None = None, ray: str | None = None) -> Mapper:
    """``jobs`` is the number of cores, with 0 for all. By default it is one, or on Ray all.

    ``ray`` is ``local`` for a Ray of its own, or a cluster's address, which may be ``auto``.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 0):
        raise InputError(f"The number of jobs must be 1 or more, or 0 for every core, not {jobs!r}.")
    if ray:
        from .cluster import map_on_ray

        return partial(map_on_ray, address=ray, jobs=jobs or None)
    if jobs == 0:
        jobs = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return partial(map_in_processes, jobs=jobs) if jobs and jobs > 1 else map_here
