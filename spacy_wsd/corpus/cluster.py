"""Mapping a function over a stream on Ray Data. It needs the ``ray`` extra.

This process reads the files and writes the results, so the cluster needs no shared storage.
"""

import logging
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any
from unittest.mock import patch

from ..errors import SetupError, WsdError
from .workers import map_here

try:
    import ray
    import ray.data
    from ray.cloudpickle import dumps, loads
except ImportError as error:
    raise SetupError("Ray needs its extra: install spacy-wsd as 'spacy-wsd[ray]'.") from error

LOCAL = "local"
_ITEMS_PER_CORE = 16  # in one Dataset. A Dataset must know its items, and a corpus does not fit in memory.
_RETRIES = 3  # Ray Data would try for ever with an item that kills its worker


def map_on_ray(
    function: Callable[[Any], Any], items: Iterable[Any], *, address: str, jobs: int | None
) -> Iterator[Any]:
    """In order, on ``jobs`` cores or else on all of the cluster's."""
    with connected(address, jobs):
        shared = ray.put(function)
        rows = ({"item": dumps(item)} for item in items)
        window: list[dict[str, bytes]] = []
        while window := window + list(islice(rows, max(0, _window_size(jobs) - len(window)))):
            results, window = _mapped(shared, window, jobs), []
            for result in results:
                yield result
                window += islice(rows, 1)  # read while the cluster works


@contextmanager
def connected(address: str, cores: int | None = None) -> Iterator[None]:
    """To a new Ray on this machine, or to a running cluster. A caller's own connection is used as it is.

    Ray has no public way to stay on the loopback address. Should it rename what is patched here, this
    fails before anything starts.
    """
    if ray.is_initialized():
        yield
        return
    with (
        # Ray would replace 127.0.0.1 with the address that it finds by aiming at 8.8.8.8, and listen there.
        patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # This server starts even without a dashboard, and probes three clouds' metadata services even
        # with usage reporting off.
        patch("ray._private.node.Node.start_api_server"),
    ):
        try:
            _start(address, cores)
            yield
        finally:
            ray.shutdown()


def _start(address: str, cores: int | None) -> None:
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if address == LOCAL:
        options |= {"include_dashboard": False, "_node_ip_address": "127.0.0.1", "num_cpus": cores}
        # Ray would ask Google's metadata service about a TPU that it found.
        options |= {"num_gpus": 0, "resources": {"TPU": 0}}
    try:
        ray.init(address, **options)
    except (ConnectionError, ValueError) as error:
        raise SetupError(
            f"Cannot reach Ray at {address}. Give a running cluster's host:port, auto or {LOCAL}. ({error})"
        ) from error


def _window_size(jobs: int | None) -> int:
    return _ITEMS_PER_CORE * (jobs or max(1, int(ray.cluster_resources().get("CPU", 1))))


def _mapped(shared: Any, rows: list[dict[str, bytes]], jobs: int | None) -> Iterator[Any]:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    compute = ray.data.TaskPoolStrategy(size=jobs or None)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")  # max_retries has no successor
        dataset = dataset.map(_apply, fn_args=[shared], compute=compute, max_retries=_RETRIES)
    try:
        for row in dataset.iter_rows():
            result = loads(row["result"])
            if isinstance(result, WsdError):
                raise result
            yield result
    except ray.exceptions.RayError as error:
        raise WsdError(
            "Ray could not finish a batch. Check that every node has spacy-wsd and 1.5 GB of memory "
            f"for each core. ({str(error).strip().splitlines()[-1]})"
        ) from error


def _apply(row: dict[str, bytes], shared: Any) -> dict[str, bytes]:
    try:
        (result,) = map_here(_fetched(shared), [loads(row["item"])])
    except WsdError as error:
        result = error
    return {"result": dumps(result)}


@lru_cache(1)
def _fetched(shared: Any) -> Callable[[Any], Any]:
    """Ray keeps its worker processes, so each loads the parser and the model once."""
    return ray.get(shared)
