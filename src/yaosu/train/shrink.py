"""A deep, thin encoder made from a full one: prune it, then teach it the full one's states."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from yaosu.model.vocab import Ids, framed
from yaosu.train.device import best_device, mixed_precision, warm_then_cool
from yaosu.train.encoder import Encoder, Layer


def draw(stream: Ids, rows: int, length: int, rng: random.Random) -> Tensor:
    """Passages cut at random from one long run of tokens."""
    starts = [rng.randrange(len(stream) - length) for _ in range(rows)]
    return torch.from_numpy(np.stack([framed(stream[s : s + length - 2]) for s in starts]))


@torch.no_grad()
def prune(full: Encoder, sample: Tensor, layers: int, heads: int, feed_forward: int) -> Encoder:
    """Keep the heads and units that add most to each layer's output on `sample`.

    Each output matrix is refitted to the full encoder's states, so that a layer also makes up for
    the error of the layers below it.
    """
    shape = replace(full.shape, layers=layers, heads=heads, feed_forward=feed_forward)
    thin = Encoder(shape, full.tokens.num_embeddings)
    for name in ("tokens", "positions", "norm"):
        thin.get_submodule(name).load_state_dict(full.get_submodule(name).state_dict())
    theirs = ours = full.embed(sample)
    for pair in zip(full.layers, thin.layers, strict=False):
        wide, layer = cast(tuple[Layer, Layer], pair)
        layer.mix_norm.load_state_dict(wide.mix_norm.state_dict())
        layer.down_norm.load_state_dict(wide.down_norm.state_dict())

        mixed = wide.attend(theirs, None)
        by_head = torch.arange(mixed.shape[-1]).reshape(-1, shape.head_width)
        kept = by_head[_effect(mixed, wide.mix)[by_head].sum(1).topk(heads).indices].flatten()
        _copy_rows(layer.qkv, wide.qkv, torch.cat([kept + i * mixed.shape[-1] for i in range(3)]))
        target = theirs + wide.mix(mixed)
        ours = layer.mix_norm(ours + _refit(layer.mix, layer.attend(ours, None), target - ours))
        theirs = wide.mix_norm(target)

        units = wide.expand(theirs)
        _copy_rows(layer.up, wide.up, _effect(units, wide.down).topk(feed_forward).indices)
        target = theirs + wide.down(units)
        ours = layer.down_norm(ours + _refit(layer.down, layer.expand(ours), target - ours))
        theirs = wide.down_norm(target)
    return thin


def _effect(inputs: Tensor, output: nn.Linear) -> Tensor:
    return inputs.flatten(0, 1).var(0) * output.weight.square().sum(0)


def _copy_rows(to: nn.Linear, source: nn.Linear, rows: Tensor) -> None:
    to.weight.copy_(source.weight[rows])
    to.bias.copy_(source.bias[rows])


def _refit(linear: nn.Linear, inputs: Tensor, target: Tensor) -> Tensor:
    x = functional.pad(inputs.flatten(0, 1), (0, 1), value=1.0).double()
    ridge = 1e-3 * len(x) * torch.eye(x.shape[1])
    solution = torch.linalg.solve(x.T @ x + ridge, x.T @ target.flatten(0, 1).double())
    linear.weight.copy_(solution[:-1].T)
    linear.bias.copy_(solution[-1])
    return cast(Tensor, linear(inputs))


def imitate(
    thin: Encoder, full: Encoder, stream: Ids, steps: int, report: Callable[[int, float], None]
) -> None:
    """Train `thin` to give the states of `full` at the same depth, on unlabelled tokens."""
    device, rng = best_device(), random.Random(0)
    thin.to(device)
    full.to(device)
    optimizer = torch.optim.AdamW(thin.layers.parameters(), 4e-4, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda s: warm_then_cool(s, steps))
    for step in range(steps):
        length = rng.choice((64, 128, 128, 256))
        with mixed_precision(device):
            with torch.no_grad():
                theirs = ours = full.embed(draw(stream, 1024 // length, length, rng).to(device))
            gaps = []
            for wide, layer in zip(full.layers, thin.layers, strict=False):
                with torch.no_grad():
                    theirs = wide(theirs, None)
                ours = layer(ours, None)
                gaps.append(functional.mse_loss(ours.float(), theirs.float()))
        torch.autograd.backward(gaps[-1] + 0.5 * torch.stack(gaps).mean())
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        report(step, gaps[-1].item())
    thin.cpu()
