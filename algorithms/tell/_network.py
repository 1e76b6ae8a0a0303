"""A small tanh autoencoder with a unit-length code, its gradient, and Adam."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._nearest import squared_norms
from ..common import Floats

Dense = tuple[Floats, Floats]
"""A layer's (inputs, outputs) weights and its biases."""


def _forward(layers: list[Dense], X: Floats) -> list[Floats]:
    """The input and every layer's output: tanh, but linear in the last layer."""
    outputs = [X]
    for place, (weights, biases) in enumerate(layers, 1):
        output = outputs[-1] @ weights
        output += biases
        outputs.append(output if place == len(layers) else np.tanh(output, out=output))
    return outputs


def _backward(layers: list[Dense], gradients: list[Dense], outputs: list[Floats], delta: Floats) -> Floats:
    """Fill `gradients` from the loss's slope at the last output; give its slope at the first layer's sums."""
    for place in reversed(range(len(layers))):
        np.matmul(outputs[place].T, delta, out=gradients[place][0])
        delta.sum(axis=0, out=gradients[place][1])
        if place:
            delta = delta @ layers[place][0].T
            delta *= 1 - outputs[place] ** 2
    return delta


def _lengths(rows: Floats) -> Floats:
    return np.sqrt(squared_norms(rows) + 1e-24)[:, None]


@dataclass(frozen=True, eq=False)
class Autoencoder:
    """An encoder with the given layer `sizes`, from input to code, and a decoder that mirrors it."""

    sizes: tuple[int, ...]
    parameters: Floats
    """Every weight and bias in one vector, so that Adam needs no loop over layers."""

    @classmethod
    def initial(cls, sizes: tuple[int, ...], random: np.random.RandomState) -> "Autoencoder":
        """Glorot's weights, and small biases so that a point at the mean has a code with a direction."""
        parts = []
        for inputs, outputs in pairwise(sizes + sizes[-2::-1]):
            bound = np.sqrt(6 / (inputs + outputs))
            parts += [random.uniform(-bound, bound, inputs * outputs), random.uniform(-0.1, 0.1, outputs)]
        return cls(sizes, np.concatenate(parts).astype(np.float32))

    def copy(self) -> "Autoencoder":
        return Autoencoder(self.sizes, self.parameters.copy())

    def _halves(self, vector: Floats) -> tuple[list[Dense], list[Dense]]:
        """Views of a parameter-shaped vector as the encoder's and the decoder's layers."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.sizes + self.sizes[-2::-1]):
            middle = start + inputs * outputs
            layers.append((vector[start:middle].reshape(inputs, outputs), vector[middle : middle + outputs]))
            start = middle + outputs
        return layers[: len(layers) // 2], layers[len(layers) // 2 :]

    def encode(self, X: Floats) -> Floats:
        raw = _forward(self._halves(self.parameters)[0], X)[-1]
        return raw / _lengths(raw)

    def decode(self, codes: Floats) -> Floats:
        return _forward(self._halves(self.parameters)[1], codes)[-1]

    def gradient(
        self, inputs: Floats, targets: Floats, directions: Floats | None = None, weight: float = 0.0
    ) -> tuple[Floats, Floats]:
        """The gradient of mean(‖target − g(h)‖² + weight·(2 − w_jᵀh)), and the codes h of the inputs.

        w_j is twice the nearest of the unit `directions`; without them only the first term counts.
        """
        gradient = np.empty_like(self.parameters)
        (encoder, decoder), (encoder_slopes, decoder_slopes) = map(self._halves, (self.parameters, gradient))
        encoded = _forward(encoder, inputs)
        lengths = _lengths(encoded[-1])
        codes = encoded[-1] / lengths
        decoded = _forward(decoder, codes)

        delta = _backward(decoder, decoder_slopes, decoded, (decoded[-1] - targets) * (2 / len(inputs)))
        delta = delta @ decoder[0][0].T
        if directions is not None:
            delta -= directions[(codes @ directions.T).argmax(axis=1)] * (2 * weight / len(inputs))
        # Normalising the code removes the part of the slope that lies along it.
        delta -= codes * np.einsum("ij,ij->i", codes, delta)[:, None]
        _backward(encoder, encoder_slopes, encoded, delta / lengths)
        return gradient, codes


class Adam:
    """Kingma and Ba's optimiser, with their default decay rates."""

    def __init__(self, parameters: Floats) -> None:
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)
        self.steps = 0

    def step(self, parameters: Floats, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        corrected_rate = rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        parameters -= corrected_rate * self.mean / (np.sqrt(self.square) + 1e-8)
