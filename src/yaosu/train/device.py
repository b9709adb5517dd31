"""Where training runs, and at what precision."""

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


def warm_then_cool(step: int, steps: int) -> float:
    """The share of the peak learning rate: up over the first 5% of steps, then down to zero."""
    return min((step + 1) / max(1.0, 0.05 * steps), (steps - step) / max(1.0, 0.95 * steps), 1.0)
