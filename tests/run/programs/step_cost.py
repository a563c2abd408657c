"""step_cost.py PROBE SANITIZER BYPASS_LIBRARY ROUNDS

Measures what the probe adds to train.py's step. A host's speed drifts by far more than that, so
plain and probed copies take turns on one core, and only neighbouring steps are compared.

Equal processes also differ among themselves. So each turn is two steps, one of them with the
probe bypassed (see bypass.c). In the plain copies that changes nothing, which checks the method.
"""

import ctypes
import math
import os
import random
import statistics
import subprocess
import sys
import time

PAIRS = 8
STUDENT_T = 2.365  # for 95%, and a mean of PAIRS values
WARM_UP = 3


def serve(bypass_library: str) -> None:
    """Answers a mode with the number of imports that lead to the probe, and 0 or 1 with a time."""
    import torch
    import train

    bypass = ctypes.CDLL(bypass_library)
    cores = os.sched_getaffinity(0)

    def move_to(chosen: set[int]) -> None:
        for thread in os.listdir("/proc/self/task"):
            os.sched_setaffinity(int(thread), chosen)

    for request in map(str.strip, sys.stdin):
        bypass.bypass_set(request == "1")
        if request in train.MODES:
            move_to(cores)
            _model, step = train.prepare(request)
            for _ in range(WARM_UP):
                step()
            torch.cuda.synchronize()
            move_to({max(cores)})
            print(bypass.bypass_prepare(), flush=True)
        else:
            start = time.perf_counter()
            step()
            torch.cuda.synchronize()
            print((time.perf_counter() - start) * 1e3, flush=True)


class Copy:
    def __init__(self, prefix: list[str], bypass_library: str) -> None:
        command = [*prefix, sys.executable, "-B", __file__, bypass_library]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.usual: list[float] = []
        self.bypassed: list[float] = []

    def send(self, request: str) -> None:
        print(request, file=self.process.stdin, flush=True)

    def receive(self) -> float:
        assert self.process.stdout
        # compute-sanitizer writes its own lines here too.
        return float(next(line for line in self.process.stdout if not line.startswith("=")))

    def take_turn(self, bypasses_first: bool) -> None:
        for bypasses in (bypasses_first, not bypasses_first):
            self.send(str(int(bypasses)))
            (self.bypassed if bypasses else self.usual).append(self.receive())


def percentages(times: list[float], bases: list[float]) -> list[float]:
    return [100 * (each / base - 1) for each, base in zip(times, bases, strict=True)]


def in_twos(times: list[float]) -> list[float]:
    """The first step of a turn is slower, and of two turns each kind of step begins one."""
    return [math.sqrt(times[i - 1] * times[i]) for i in range(1, len(times), 2)]


def within(copies: list[Copy]) -> str:
    """The median, and the ranks between which it lies with 95% confidence."""
    changes = sorted(
        each for copy in copies for each in percentages(in_twos(copy.usual), in_twos(copy.bypassed))
    )
    low = max(0, len(changes) // 2 - math.ceil(0.98 * math.sqrt(len(changes))))
    return f"{statistics.median(changes):+.2f}% ({changes[low]:+.2f} to {changes[-1 - low]:+.2f})"


def between(pairs: list[tuple[Copy, Copy]]) -> str:
    changes = [statistics.median(percentages(probed.usual, plain.usual)) for plain, probed in pairs]
    mean = statistics.mean(changes)
    reach = STUDENT_T * statistics.stdev(changes) / math.sqrt(PAIRS)
    return f"{mean:+.2f}% ({mean - reach:+.2f} to {mean + reach:+.2f})"


def typical(copies: list[Copy]) -> str:
    return f"{statistics.median(each for copy in copies for each in copy.usual):.2f} ms"


def compare(probe: str, sanitizer: str, bypass_library: str, rounds: int) -> None:
    plain = [Copy([], bypass_library) for _ in range(PAIRS)]
    probed = [Copy([probe, "run"], bypass_library) for _ in range(PAIRS)]
    sanitized = Copy([sanitizer], bypass_library)
    copies = [*plain, *probed, sanitized]
    pairs = list(zip(plain, probed, strict=True))
    for mode in ("float32", "bfloat16", "graph"):
        for copy in copies:
            copy.usual, copy.bypassed = [], []
            copy.send(mode)
        for copy in copies:
            if (copy.receive() > 0) != (copy in probed):
                sys.exit("step_cost: the probe is not where it should be")
        for turn in range(rounds):
            for pair in pairs:
                for copy in random.sample(pair, 2):
                    copy.take_turn(turn % 2 == 1)
        sanitized.take_turn(False)
        print(f"{mode}: plain {typical(plain)}, probe {typical(probed)}", end="")
        print(f", sanitizer {typical([sanitized])}")
        print(f"  the probe against plain copies:   {between(pairs)}")
        print(f"  the probe against its bypass:     {within(probed)}")
        print(f"  plain copies against themselves:  {within(plain)}", flush=True)
    for copy in copies:
        copy.process.communicate()


if len(sys.argv) == 2:
    serve(sys.argv[1])
else:
    compare(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]))
