"""Time every public operation through each interface, at a usual size and ten times that, beside a peer.

    python benchmarks/speed.py TEXT [--only corpus train/svm] [--interface command] [--scale 0.1]

`--only headline` gives the main figures in about ten minutes, half of them for headline/million.

TEXT has a sentence on each line, and is repeated for sizes beyond its length. Everything but the two jobs
runs on one core. Start-up, command and project rows time a whole process; the others time one call, with the
parser loaded. Speed is the peer's time over ours, so the component adds 1/speed to a stock pipeline.
Memory is the peak of the largest process. It needs Linux, and the dev and encoder extras.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

from speed_data import Data
from speed_rows import ROWS, STOCK, Call, Process, Row

HEADER = [
    "operation",
    "interface",
    "size",
    "seconds",
    "CPU",
    "MB",
    "beside",
    "its seconds",
    "its MB",
    "speed",
]
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
LONGEST_STOCK_RUN = 5000


class Timing(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float | None = None
    estimated: bool = False


def run(command: list[Any], cores: int) -> tuple[Timing, str]:
    """This process imports nothing large, since a child's peak memory starts from its parent's."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=errors,
            env=os.environ | ONE_THREAD,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
        timing = Timing(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise ChildProcessError((errors.read() or output.read())[-600:])
        return timing, output.read()


@cache
def whole_process(job: Process, data: Data, size: int, longest: int) -> Timing:
    if job is STOCK and size > longest:  # its time is a straight line in the size, and this would take long
        small, large = (whole_process(job, data, n, longest) for n in (longest // 10, longest))
        steps = (size - longest) / (longest - longest // 10)
        seconds, cpu = (high + steps * (high - low) for low, high in zip(small[:2], large[:2], strict=True))
        return Timing(seconds, cpu, estimated=True)
    return run(job.command(data, size), job.cores)[0]


@cache
def calls(job: Call, data: Data, sizes: tuple[int, ...]) -> list[Timing]:
    request = json.dumps([str(data.source), str(data.folder), job.function, job.options, sizes])
    _, output = run([sys.executable, Path(__file__).with_name("speed_calls.py"), request], 1)
    return [Timing(*json.loads(line)) for line in output.splitlines()]


def measure(row: Row, data: Data, scale: float) -> list[list[str]]:
    def scaled(size: int) -> int:
        return max(10, round(size * scale))

    if isinstance(row.size, tuple):
        sizes = tuple(map(scaled, row.size))
    else:
        sizes = (scaled(row.size), 10 * scaled(row.size)) if row.size else (1,)
    ours, peers = (
        calls(job, data, sizes)
        if isinstance(job, Call)
        else [whole_process(job, data, size, scaled(LONGEST_STOCK_RUN)) for size in sizes]
        for job in (row.ours, row.peer)
    )
    return [
        [
            *(row.name, row.interface, f"{size:,}", f"{own.seconds:.3f}", f"{own.cpu:.3f}", _megabytes(own)),
            *(row.peer.label, f"{peer.seconds:.3f}" + " (extrapolated)" * peer.estimated, _megabytes(peer)),
            f"{peer.seconds / own.seconds:.2f}",
        ]
        for size, own, peer in zip(sizes, ours, peers, strict=True)
    ]


def _megabytes(timing: Timing) -> str:
    return f"{timing.megabytes:,.0f}" if timing.megabytes else ""


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path)
    names = dict.fromkeys(name for row in ROWS for name in (row.name.partition("/")[0], row.name))
    parser.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
    parser.add_argument("--interface", nargs="+", choices=sorted({row.interface for row in ROWS}))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    args = parser.parse_args()
    if not args.text.is_file():
        parser.error(f"{args.text} is not a file")
    rows = [row for row in ROWS if not args.only or {row.name, row.name.partition("/")[0]} & set(args.only)]
    failed = False
    print_row(HEADER)
    print_row(["---"] * len(HEADER))
    with TemporaryDirectory() as folder:
        data = Data(args.text.resolve(), Path(folder))
        for row in (row for row in rows if not args.interface or row.interface in args.interface):
            try:
                for cells in measure(row, data, args.scale):
                    print_row(cells)
            except ChildProcessError as error:
                failed = True
                print(f"{row.name} ({row.interface}) failed:\n{error}", file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
