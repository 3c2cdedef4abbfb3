import multiprocessing
import os
import signal
import time
from itertools import count, islice

import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_wsd import InputError, WsdError
from spacy_wsd.corpus.mappers import mapper_for


def slow_if_even(number):
    time.sleep(0.02 * (number % 2 == 0))
    return number, os.getpid()


def test_results_keep_their_order():
    numbers, processes = zip(*mapper_for(3)(slow_if_even, range(30)), strict=True)
    assert list(numbers) == list(range(30))
    assert len(set(processes) - {os.getpid()}) == 3


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    results = mapper_for(2)(slow_if_even, numbers)
    assert [number for number, _ in islice(results, 5)] == [0, 1, 2, 3, 4]
    results.close()
    assert next(numbers) < 20
    assert not multiprocessing.active_children()


def test_a_dead_worker_is_an_error():
    with pytest.raises(WsdError, match=r"worker process died \(exit code -9\)"):
        list(mapper_for(2)(lambda number: number == 3 and os.kill(os.getpid(), signal.SIGKILL), range(9)))
    assert not multiprocessing.active_children()


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(InputError, match="not -1"):
        list(mapper_for(2)(mapper_for, [1, -1]))


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_job_has_one_thread_even_after_torch_has_used_two(jobs):
    def multiply(size):
        torch.ones(size, size) @ torch.ones(size, size)
        return {torch.get_num_threads(), *(pool["num_threads"] for pool in threadpool_info())}

    before = torch.get_num_threads()
    with threadpool_limits(2):
        torch.set_num_threads(2)
        assert multiply(600) == {2}
        assert list(mapper_for(jobs)(multiply, [600, 600])) == [{1}, {1}]
        assert multiply(600) == {2}
    torch.set_num_threads(before)
