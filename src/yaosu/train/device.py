"""Where training runs, and at what precision."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it: three times as fast there, far slower where emulated."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


@contextmanager
def batch_threads(device: torch.device) -> Iterator[ThreadPoolExecutor]:
    """Two batches at once on half the cores each.

    Cores that share every small operation wait for each other, and all but stop when another
    program takes one of them.
    """
    cores = torch.get_num_threads()
    threads = 2 if device.type == "cpu" and cores > 1 else 1
    torch.set_num_threads(cores // threads)
    try:
        with ThreadPoolExecutor(
            threads, "batch", torch.set_num_threads, (cores // threads,)
        ) as pool:
            yield pool
    finally:
        torch.set_num_threads(cores)


def warm_then_cool(step: int, steps: int) -> float:
    """The share of the peak learning rate: up over the first 5% of steps, then down to zero."""
    return min((step + 1) / max(1.0, 0.05 * steps), (steps - step) / max(1.0, 0.95 * steps), 1.0)
