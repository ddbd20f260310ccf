"""That the benchmark runs and that its check can fail. How fast anything is has no place in a test."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from bench.launch import require_each_once
from bench.sink import Received
from pushbooster.stack.errors import StackError


@pytest.mark.long
def test_a_small_run_prints_one_object_with_the_sinks_count_and_the_ratio():
    command = [sys.executable, "-m", "bench", "launch", "--subscribers=700", "--json"]

    figures = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))

    assert figures["sink_received"] == {"HTTP/2.0": 700}
    assert figures["baseline"]["pushes"] == 700
    assert figures["ratio"] == pytest.approx(
        figures["per_second"] / figures["baseline"]["per_second"], abs=0.01
    )
    assert figures["processes"]["sender"]["cpu_seconds"] > 0
    assert figures["processes"]["sender"]["peak_memory_mb"] > 10


@pytest.mark.parametrize(
    ("recipients", "missed", "surplus"), [([0, 1], 1, 0), ([0, 1, 2, 2], 0, 1), ([0, 1, 1], 1, 1)]
)
def test_a_missed_or_doubled_push_fails_the_run(recipients, missed, surplus):
    with pytest.raises(StackError, match=f"missed {missed}, and it got {surplus} "):
        require_each_once([Received(0, "HTTP/2.0", number) for number in recipients], 3)
