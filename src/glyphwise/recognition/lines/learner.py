"""The network while it learns. This is the only module that imports PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphwise.features.planes import DIRECTIONS
from glyphwise.recognition.lines.bands import Band
from glyphwise.recognition.lines.network import Convolution, Network


class _Plan(NamedTuple):
    depth: int
    size: tuple[int, int]
    stride: tuple[int, int] = (1, 1)
    dilation: int = 1
    residual: bool = False


_LAYERS = (
    _Plan(32, (3, 5), (1, 2)),
    _Plan(64, (3, 3), (2, 1)),
    _Plan(64, (3, 3), residual=True),
    _Plan(96, (3, 3), (2, 1)),
    _Plan(160, (3, 1), (3, 1)),
    *(_Plan(160, (1, 3), dilation=dilation, residual=True) for dilation in (1, 2, 4, 1)),
)
_MATRIX_RATE, _OTHER_RATE, _DECAY, _MOMENTUM, _DROPOUT = 0.03, 4e-3, 0.06, 0.9, 0.1
# The share of the rate at which inherited filters move, so that less is forgotten.
_FINE_TUNING = 0.3


class Learner:
    """Takes steps of CTC on a GPU if there is one, and else on the processor.

    Parameters
    ----------
    outputs : int
    base : Network, optional
        Its outputs are the first of the new ones.
    """

    def __init__(self, outputs: int, seed: int, base: Network | None = None) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # Where bfloat16 is emulated, it is several times slower than float32.
        is_native = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        self._precision = torch.bfloat16 if is_native else torch.float32
        self._random = np.random.default_rng(seed)
        plans = [_plan_of(layer) for layer in base.layers[:-1]] if base else _LAYERS
        depths = [DIRECTIONS, *(plan.depth for plan in plans)]
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(seed)
            self._layers = [_Layer(*pair) for pair in zip(depths, plans, strict=False)]
            self._last = nn.Conv2d(depths[-1], outputs, 1)
        self._all = nn.ModuleList([*self._layers, self._last])
        self._start_from(base)
        self._boldness = _FINE_TUNING if base else 1.0
        self._all.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._matrices = [layer.convolution.weight for layer in self._layers]
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        others = [
            p for part in (*(e.norm for e in self._layers), self._last) for p in part.parameters()
        ]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.99), fused=True)

    def step(self, band: Band, rate: float) -> np.ndarray:
        """Learn from a band at a share of the highest rate, and give each sample's loss."""
        with torch.autocast(self.device.type, enabled=self._precision == torch.bfloat16):
            scores = self._scores(torch.from_numpy(band.planes).to(self.device))
        losses = _ctc(scores.float().log_softmax(1), band.edges, [s.outputs for s in band.samples])
        self._all.zero_grad()
        (losses.sum() / len(scores)).backward()
        nn.utils.clip_grad_norm_(self._all.parameters(), 1.0)
        self._adam.param_groups[0]["lr"] = _OTHER_RATE * rate
        self._adam.step()
        self._move_matrices(_MATRIX_RATE * rate * self._boldness)
        return losses.detach().cpu().numpy()

    @torch.no_grad()
    def network(self) -> Network:
        """Give the present weights as arrays."""
        last = Convolution(*_arrays(self._last.weight, self._last.bias))
        return Network((*(layer.folded() for layer in self._layers), last))

    def _scores(self, planes: Tensor) -> Tensor:
        values = planes[None].permute(0, 3, 1, 2).contiguous(memory_format=torch.channels_last)
        for layer in self._layers:
            values = layer(values, self._dropped(values) if values.shape[2] == 1 else values)
        return self._last(self._dropped(values))[0, :, 0].T

    def _dropped(self, values: Tensor) -> Tensor:
        """Drop values at random, several times faster than PyTorch's dropout on a processor."""
        _, depth, _, length = values.shape
        noise = np.frombuffer(self._random.bytes(depth * length), np.uint8)
        kept = torch.from_numpy(noise >= round(256 * _DROPOUT)).view(1, 1, length, depth)
        return values * kept.permute(0, 3, 1, 2).to(values).div_(1 - _DROPOUT)

    @torch.no_grad()
    def _move_matrices(self, rate: float) -> None:
        """Step along the orthogonalised momentum, as in Jordan et al., "Muon".

        PyTorch's own takes no convolutions, and always works in bfloat16.
        """
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            ahead = matrix.grad.lerp(momentum, _MOMENTUM).permute(0, 2, 3, 1)
            step = ahead.reshape(len(matrix), -1)
            step = (step / (step.norm() + 1e-12)).to(self._precision)
            for _ in range(4):
                gram = step @ step.T
                step = step.addmm(
                    gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445
                )
            matrix.mul_(1 - rate * _DECAY)
            matrix.sub_(step.view(ahead.shape).permute(0, 3, 1, 2), alpha=rate)

    @torch.no_grad()
    def _start_from(self, base: Network | None) -> None:
        assert self._last.bias is not None
        self._last.weight.mul_(0.1)
        # Most frames are blank.
        self._last.bias.fill_(-4)[0] = 0
        if base:
            for layer, earlier in zip(self._layers, base.layers, strict=False):
                layer.inherit(earlier)
            self._last.weight[: base.outputs] = _tensor(base.layers[-1])
            self._last.bias[: base.outputs] = torch.tensor(base.layers[-1].bias)


class _Layer(nn.Module):
    def __init__(self, inputs: int, plan: _Plan) -> None:
        super().__init__()
        padding = (plan.size[0] - plan.stride[0] + 1) // 2, plan.size[1] // 2 * plan.dilation
        self.plan = plan
        self.convolution = nn.Conv2d(
            inputs, plan.depth, plan.size, plan.stride, padding, (1, plan.dilation), bias=False
        )
        self.norm = nn.BatchNorm2d(plan.depth, momentum=0.05)
        self._is_folded = False

    def forward(self, values: Tensor, thinned: Tensor) -> Tensor:
        result = self.convolution(thinned)
        if self._is_folded:
            self._unfold(result.detach().float())
        result = self.norm(result).relu_()
        return result + values if self.plan.residual else result

    def folded(self) -> Convolution:
        norm, plan = self.norm, self.plan
        assert norm.running_mean is not None and norm.running_var is not None
        weights, bias = nn.utils.fuse_conv_bn_weights(
            self.convolution.weight,
            None,
            norm.running_mean,
            norm.running_var,
            norm.eps,
            norm.weight,
            norm.bias,
        )
        return Convolution(*_arrays(weights, bias), *plan.stride, plan.dilation, plan.residual)

    def inherit(self, layer: Convolution) -> None:
        """Take a folded layer's filters, at the length that training would have given them."""
        weights = _tensor(layer)
        lengths = weights.flatten(1).norm(dim=1).clamp(min=1e-6)
        self.convolution.weight.copy_(weights / lengths[:, None, None, None])
        self.norm.weight.copy_(lengths)
        self.norm.bias.copy_(torch.tensor(layer.bias))
        self._is_folded = True

    @torch.no_grad()
    def _unfold(self, result: Tensor) -> None:
        """Set the normalisation so that, on the first band, the layer does what it did."""
        variance, mean = torch.var_mean(result, (0, 2, 3))
        norm = self.norm
        norm.running_mean, norm.running_var = mean, variance
        norm.bias.add_(norm.weight * mean)
        norm.weight.mul_((variance + norm.eps).sqrt())
        self._is_folded = False


def _ctc(scores: Tensor, edges: np.ndarray, texts: Sequence[np.ndarray]) -> Tensor:
    lengths = np.diff(edges)
    # One loss for the whole band would take time as the square of its length.
    parts = scores[: edges[-1]].split(lengths.tolist())
    return functional.ctc_loss(
        nn.utils.rnn.pad_sequence(list(parts)),
        torch.from_numpy(np.concatenate(texts)).to(scores.device, torch.long),
        torch.from_numpy(lengths),
        torch.tensor(list(map(len, texts))),
        reduction="none",
        zero_infinity=True,
    )


def _plan_of(layer: Convolution) -> _Plan:
    rows, columns, _, depth = layer.weights.shape
    return _Plan(depth, (rows, columns), (layer.down, layer.along), layer.dilation, layer.residual)


def _tensor(layer: Convolution) -> Tensor:
    return torch.tensor(layer.weights).permute(3, 2, 0, 1)


def _arrays(weights: Tensor, bias: Tensor | None) -> tuple[np.ndarray, np.ndarray]:
    assert bias is not None
    # A model file stores in half the room what half precision can hold.
    rounded = weights.permute(2, 3, 1, 0).contiguous().half().float()
    return rounded.cpu().numpy(), bias.detach().cpu().numpy().copy()
