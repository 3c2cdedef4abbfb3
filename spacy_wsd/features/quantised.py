"""A linear layer in 8-bit integers, on oneDNN."""

import platform

import torch

# Without VNNI instructions two products are added in 16 bits, so the weights give up one bit.
_WEIGHT_LEVELS = 63
_ROWS = 48  # oneDNN compiles and keeps a kernel for each number of rows, so they are rounded up


class QuantisedLinear(torch.nn.Module):
    """Each input row has its own scale, so a result does not depend on the rest of the batch."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-8) / _WEIGHT_LEVELS
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().char(), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.offset = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8) / 127
        levels = torch.zeros(len(rows) + -len(rows) % _ROWS, rows.shape[1], dtype=torch.uint8)
        levels[: len(rows)] = torch.addcdiv(torch.tensor(128.5), rows, step)
        product = torch.ops.onednn.qlinear_pointwise(
            levels,
            1.0,
            128,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )[: len(rows)]
        return torch.addcmul(self.offset, product, step, out=product).view(*inputs.shape[:-1], -1)


def quantise(layers: torch.nn.Module) -> None:
    """Replace the linear layers in place, on the processors where that is faster."""
    if not (torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")):
        return
    for parent in list(layers.modules()):
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(parent, name, QuantisedLinear(child))
