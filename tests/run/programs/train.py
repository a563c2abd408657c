"""train.py STEPS [MODE...]

Trains a small transformer with PyTorch. For each mode it prints a digest of the weights, which is
the same on every run, and the median milliseconds of a step.

A host's speed drifts by more than the probe costs. So copies that are to be compared can take turns
at each step, on one core: each waits for a byte on the pipe $TURN_FROM, and passes it to $TURN_TO.
"""

import hashlib
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

LAYERS, WIDTH, HEADS, BATCH, TOKENS = 6, 512, 8, 8, 256
MODES = ["float32", "bfloat16", "graph"]


@contextmanager
def turn() -> Iterator[None]:
    if "TURN_FROM" not in os.environ:
        yield
        return
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with open(os.environ["TURN_FROM"], "rb", buffering=0) as source:
        token = source.read(1)
    yield
    with open(os.environ["TURN_TO"], "wb", buffering=0) as sink:
        sink.write(token)


def captured(step: Callable[[], None]) -> Callable[[], None]:
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


def train(mode: str, steps: int) -> None:
    torch.manual_seed(1)
    kind = torch.float32 if mode == "float32" else torch.bfloat16
    layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, dropout=0.0, batch_first=True)
    model = nn.TransformerEncoder(layer, LAYERS).to("cuda", kind)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    inputs = torch.randn(BATCH, TOKENS, WIDTH, device="cuda", dtype=kind)
    targets = torch.randn_like(inputs)

    def step() -> None:
        optimiser.zero_grad()
        with sdpa_kernel(SDPBackend.MATH):  # so that attention goes through cuBLAS too
            nn.functional.mse_loss(model(inputs), targets).backward()
        optimiser.step()

    advance = captured(step) if mode == "graph" else step
    times = []
    for _ in range(steps):
        with turn():
            start = time.perf_counter()
            advance()
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)

    weights = torch.cat([each.detach().flatten().float() for each in model.parameters()])
    digest = hashlib.sha256(weights.cpu().numpy().tobytes()).hexdigest()[:16]
    print(f"{mode} {digest} {statistics.median(times) * 1e3:.3f}")


torch.use_deterministic_algorithms(True)
torch.utils.deterministic.fill_uninitialized_memory = False
for chosen in sys.argv[2:] or MODES:
    train(chosen, int(sys.argv[1]))
