"""Computing for visitors: one cache, one scheduler, progress and limits. No Streamlit."""

import os

from threadpoolctl import threadpool_limits

# One thread a job: a heavy job then leaves the other cores to other visitors, and sums are added in the same
# order on every replica. The variables reach libraries that load later, and the call those already loaded.
for _pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_pool, "1")
threadpool_limits(1, "blas")
