"""The two halves of an EM iteration, as scikit-learn's `GaussianMixture` computes them.

Its only public way to show each iteration, `warm_start`, does every E step twice.
"""

import numpy as np
from sklearn.mixture import GaussianMixture

from .common import Floats


def expect(model: GaussianMixture, Z: Floats) -> tuple[float, Floats]:
    """The mean log-likelihood, and the (k, n) responsibilities."""
    (k, m), means, roots = model.means_.shape, model.means_, model.precisions_cholesky_
    if model.covariance_type in ("tied", "full"):
        roots = np.broadcast_to(roots, (k, m, m))
        whitened = (Z @ root - mean @ root for mean, root in zip(means, roots, strict=True))
        distances = np.array([np.einsum("ij,ij->i", each, each) for each in whitened])
        roots = np.diagonal(roots, axis1=1, axis2=2)
    else:
        roots = np.broadcast_to(roots.reshape(k, -1), (k, m))
        pulls = means * roots**2
        distances = roots**2 @ (Z**2).T - 2 * pulls @ Z.T + (pulls * means).sum(axis=1, keepdims=True)
    heights = np.log(model.weights_) + np.log(roots).sum(axis=1) - m / 2 * np.log(2 * np.pi)
    logs = heights[:, None] - distances / 2
    top = logs.max(axis=0)
    joint = np.exp(logs - top)
    total = joint.sum(axis=0)
    return float(np.mean(top + np.log(total))), joint / total


def maximise(before: GaussianMixture, Z: Floats, shares: Floats) -> GaussianMixture:
    """The likeliest mixture under these responsibilities. Raises `LinAlgError` if a component collapses."""
    shape, floor = before.covariance_type, before.reg_covar
    sizes = shares.sum(axis=1) + 10 * np.finfo(float).eps
    means = shares @ Z / sizes[:, None]
    if shape in ("tied", "full"):
        if shape == "tied":
            covariances = (Z.T @ Z - sizes * means.T @ means) / sizes.sum()
        else:
            parts = zip(shares, (Z - mean for mean in means), sizes, strict=True)
            covariances = np.array([share * away.T @ away / size for share, away, size in parts])
        covariances += floor * np.eye(Z.shape[1])
        roots = np.triu(np.linalg.inv(np.linalg.cholesky(covariances)).swapaxes(-1, -2))
    else:
        covariances = shares @ Z**2 / sizes[:, None] - means**2 + floor
        covariances = covariances.mean(axis=1) if shape == "spherical" else covariances
        if covariances.min() <= 0:
            raise np.linalg.LinAlgError("A variance is not positive.")
        roots = covariances**-0.5
    model = GaussianMixture(len(means), covariance_type=shape, reg_covar=floor)
    model.weights_, model.means_ = sizes / sizes.sum(), means
    model.covariances_, model.precisions_cholesky_ = covariances, roots
    return model
