"""What the pages share: the frame, the visitor's state, controls, scenes and the player."""

import os

# One thread a job: a heavy job then leaves the other cores to other visitors, and sums are added in the same
# order on every replica. It takes effect only because this runs before NumPy is imported.
for _pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_pool, "1")
