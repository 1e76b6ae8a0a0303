"""One entry for each method and page, with its own settings.

Navigation, Compare, Choose k's clusterers, the checks on links and the page tests all read it. It lives here
and not in `ui` because a link must be checked without the app.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.cluster import HDBSCAN, SpectralClustering

from algorithms import (
    ERCAN,
    TELL,
    CutSearch,
    DeterministicAnnealing,
    LatentClasses,
    SteppedAgglomerative,
    SteppedDBSCAN,
    SteppedGaussianMixture,
    SteppedKMeans,
)

from .segment_settings import SEGMENT_SETTINGS, SEGMENTS_VIEW
from .specs import COORDINATE, MAX_K, MAX_SEED, ROW_NUMBER, Many, Number, Setting, Switch, Text, one_of


@dataclass(frozen=True)
class Page:
    name: str
    """Its path, its script in `pages`, and its module in `ui/scene`."""
    title: str
    group: str = ""
    """Its menu. Pages without one stand in front."""
    view: Setting[str] | None = None
    """The setting that switches between its views."""


def _k_and_seed(k: int, seed: int, rows: int) -> Mapping[str, Any]:
    return {"n_clusters": k, "random_state": seed}


@dataclass(frozen=True)
class Entry:
    key: str
    """Its name in links."""
    name: str
    sentence: str
    """What it is for, in a newcomer's words."""
    fails: str = ""
    paper: str = ""
    full_name: str = ""
    """Its name spelled out, if `name` is short for one."""
    page: Page | None = None
    settings: tuple[Setting[Any], ...] = ()
    estimator: type | None = None
    """Ours or scikit-learn's. Compare runs every entry that has one."""
    arguments: Callable[[int, int, int], Mapping[str, Any]] = _k_and_seed
    """The estimator's usual arguments, given k, the seed and the number of rows."""
    clusterer: Any = None
    """What `persistence` takes to cluster with it, a name or an estimator. Choose k then offers it."""
    tuning: Mapping[str, Setting[Any]] = field(default_factory=dict)
    """The estimator's arguments that its page's settings give. Segments refits with them for stability."""
    variant: str = ""
    """What to call it with its usual arguments, where its page shows a whole family."""

    @property
    def usual_name(self) -> str:
        return self.variant or self.name


DATA_VIEW = Setting("data_view", one_of(examples="Examples", upload="Upload", draw="Draw", table="Table"))
_DATA = Entry(
    "dataset",
    "Data",
    "Watch clustering find the groups in data, step by step: on an example, your own table or a drawing.",
    page=Page("dataset", "Cluster Lab", view=DATA_VIEW),
)

_STARTS = one_of(
    best="Best of 10 k-means++", plus="k-means++", random="Random points", rows="Chosen rows", hand="By hand"
)
_ROWS, _CENTRES = Many(ROW_NUMBER, MAX_K), Many(Many(COORDINATE, 1000), MAX_K)
KMEANS_VIEW = Setting("kmeans_view", one_of(one="One start", two="Two", many="Many"))
START = Setting("start", _STARTS)
ROWS = Setting("rows", _ROWS, about_data=True)
CENTRES = Setting("centres", _CENTRES, about_data=True)
START_B = Setting("start_b", _STARTS.starting_at("random"))
SEED_B = Setting("seed_b", Number(1, 0, MAX_SEED))
ROWS_B = Setting("rows_b", _ROWS, about_data=True)
CENTRES_B = Setting("centres_b", _CENTRES, about_data=True)
TRIES = Setting("tries", Number(100, 2, 500))
_KMEANS = Entry(
    "kmeans",
    "k-means",
    "Splits the points into k groups, each around the mean of its members.",
    fails="Its borders are straight, so it cuts through rings and long shapes, and a poor start can trap it.",
    paper="Lloyd, Least squares quantization in PCM (1982)",
    page=Page("kmeans", "k-means, step by step", view=KMEANS_VIEW),
    settings=(START, ROWS, CENTRES, START_B, SEED_B, ROWS_B, CENTRES_B, TRIES),
    estimator=SteppedKMeans,
    arguments=lambda k, seed, rows: {"n_clusters": k, "random_state": seed, "n_init": 10},
    clusterer="kmeans",
)

TAUS = Setting("taus", Many(Number(1.0, 1e-300, 1e300), 4, (0.1, 0.5, 0.9)))
HEAT = Setting("heat", one_of(blend="All clusters blended", one="One cluster", entropy="Entropy"))
HEAT_CLUSTER = Setting("heat_cluster", Number(0, 0, MAX_K - 1))
HELD_CENTRES = Setting("held_centres", _CENTRES, about_data=True)
_SOFTMAX = Entry(
    "softmax",
    "Softmax",
    "Gives each point a share in every cluster; the temperature τ sets how evenly it is shared.",
    fails="The shares follow distance alone: they know nothing of a cluster's size or shape.",
    paper="Peng and others, XAI beyond classification: interpretable neural clustering (2022)",
    page=Page("softmax", "Softmax membership"),
    settings=(TAUS, HEAT, HEAT_CLUSTER, HELD_CENTRES),
)

CHOOSE_VIEW = Setting("choose_view", one_of(persistence="Persistence", evidence="All evidence"))
K_MAX = Setting("k_max", Number(12, 2, MAX_K))
FORM = Setting("form", one_of(scatter="Scatter", per_point="Per point", kernel="Kernel"))
BANDWIDTH = Setting("bandwidth", Number(0.0, 0, 1e140), about_data=True)
_CHOOSE_K = Entry(
    "choose_k",
    "Choose k",
    "Says how many clusters the data holds, and how far that answer can be trusted.",
    fails="Groups that overlap heavily leave no gap to find, and groups within groups have several answers.",
    paper="Srivastava, Baranwal and Salapaka, On the persistence of clustering solutions and true number "
    "of clusters in a dataset (2019)",
    page=Page("choose_k", "How many clusters?", view=CHOOSE_VIEW),
    settings=(K_MAX, FORM, BANDWIDTH),
)

MAX_MOVES = 60
ERCAN_VIEW = Setting("ercan_view", one_of(run="Run", why="Why", map="Stability"))
NEIGHBOURS = Setting("neighbours", Number(0, 0, 100))
CUT_DECIDES = Setting("cut_decides", Switch(True))
"""Whether 0 neighbours means "auto", as in links that do not say. Fresh visits and lessons have "best"."""
ETA = Setting("eta", Number(1.0, 1e-6, 1e6))
MANUAL = Setting("manual", Switch(False))
MOVES = Setting("moves", Text(MAX_MOVES, "DH"), about_data=True)
_ERCAN = Entry(
    "ercan",
    "ERCAN",
    "Links each point to its neighbours, then thins the links until the graph falls into the wanted number "
    "of pieces.",
    full_name="Entropy Regularization for Clustering with Adaptive Neighbours",
    fails="Scattered points lead it astray, and it finds pieces even in data without groups.",
    paper="Wang, Ma, Nie and Li, Entropy regularization for unsupervised clustering with adaptive "
    "neighbors (2022)",
    page=Page("ercan", "ERCAN: a graph falls apart", view=ERCAN_VIEW),
    settings=(NEIGHBOURS, CUT_DECIDES, ETA, MANUAL, MOVES),
    estimator=ERCAN,
    clusterer="ercan",
    tuning={"n_neighbors": NEIGHBOURS, "eta": ETA},
)
_ERCAN_AUTO = replace(
    _ERCAN,
    name="ERCAN (auto)",
    arguments=lambda k, seed, rows: {**_k_and_seed(k, seed, rows), "n_neighbors": "auto"},
)

_CUT_SEARCH = Entry(
    "cut",
    "Cut search",
    "Cuts the graph of near points where it is thinnest, even amid scatter. It is this app's own method.",
    estimator=CutSearch,
    clusterer=CutSearch(),
)

LINKAGE = Setting("linkage", one_of(ward="Ward", single="Single", complete="Complete", average="Average"))
_HIERARCHY = Entry(
    "ward",
    "Hierarchy",
    "Merges the two closest clusters again and again, into a tree that can be cut at any number of clusters.",
    fails="A merge is never undone. Single linkage chains through noise, and the others cut curved shapes.",
    paper="Ward, Hierarchical grouping to optimize an objective function (1963)",
    page=Page("hierarchy", "Hierarchical clustering", "Classic methods"),
    settings=(LINKAGE,),
    estimator=SteppedAgglomerative,
    arguments=lambda k, seed, rows: {"n_clusters": k},
    clusterer="ward",
    tuning={"linkage": LINKAGE},
    variant="Ward",
)

_SINGLE = Entry(
    "single",
    "Single linkage",
    "Merges the two clusters that come closest at any one place, so it follows curved shapes.",
    estimator=SteppedAgglomerative,
    arguments=lambda k, seed, rows: {"n_clusters": k, "linkage": "single"},
    clusterer=SteppedAgglomerative(linkage="single"),
)

EPS = Setting("eps", Number(0.0, 0, 1e140), about_data=True)
MIN_SAMPLES = Setting("min_samples", Number(5, 1, 1000))
_DBSCAN = Entry(
    "dbscan",
    "DBSCAN",
    "Grows clusters of any shape through crowded places, and calls the rest noise. It needs no k.",
    fails="One radius serves all: groups that touch merge, and a sparse one beside a dense one is noise.",
    paper="Ester, Kriegel, Sander and Xu, A density-based algorithm for discovering clusters in large "
    "spatial databases with noise (1996)",
    full_name="Density-Based Spatial Clustering of Applications with Noise",
    page=Page("dbscan", "DBSCAN: clusters by density", "Classic methods"),
    settings=(EPS, MIN_SAMPLES),
    estimator=SteppedDBSCAN,
    arguments=lambda k, seed, rows: {},
    tuning={"eps": EPS, "min_samples": MIN_SAMPLES},
)

COVARIANCE = Setting(
    "covariance",
    one_of(
        full="Full: any ellipse",
        tied="Tied: one for all",
        diag="Diagonal: along the axes",
        spherical="Spherical: round",
    ),
)
MIXTURE_START = Setting(
    "mixture_start",
    one_of(kmeans="k-means clusters", random="Random points", best="Best of 10 random", rows="Chosen rows"),
)
_MIXTURE = Entry(
    "gmm",
    "Gaussian mixture",
    "Fits k bell-shaped clouds, each with its own size and tilt, by expectation–maximisation (EM).",
    fails="A curved group takes several clouds, and a poor start can trap it.",
    paper="Dempster, Laird and Rubin, Maximum likelihood from incomplete data via the EM algorithm (1977)",
    page=Page("mixture", "Gaussian mixture, by EM", "Classic methods"),
    settings=(COVARIANCE, MIXTURE_START),
    estimator=SteppedGaussianMixture,
    arguments=lambda k, seed, rows: {"n_components": k, "random_state": seed},
    clusterer="gmm",
    tuning={"covariance_type": COVARIANCE},
)

CLASSES_START = Setting("classes_start", one_of(kmeans="k-means clusters", random="Groups drawn by lot"))
SELECT_COLUMNS = Setting("select_columns", Switch(True))
_LATENT_CLASSES = Entry(
    "latent",
    "Latent classes",
    "Fits k classes to words and numbers together, and finds out which columns tell them apart.",
    fails="It takes the columns to be unrelated within a class, so it cuts a long, tilted group in pieces.",
    paper="Goodman, Exploratory latent structure analysis using both identifiable and unidentifiable "
    "models (1974)",
    page=Page("latent_classes", "Latent classes: a mixture for words", "Classic methods"),
    settings=(CLASSES_START, SELECT_COLUMNS),
    estimator=LatentClasses,
    arguments=lambda k, seed, rows: {"n_components": k, "random_state": seed},
    tuning={"select_variables": SELECT_COLUMNS},
)

_ANNEALING = Entry(
    "annealing",
    "Annealing",
    "Starts with one cluster and looks ever more closely, so that centres split when the data asks for it.",
    fails="It needs no start, but its clusters are as round as those of k-means.",
    paper="Rose, Deterministic annealing for clustering, compression, classification, regression, and "
    "related optimization problems (1998)",
    page=Page("annealing", "Deterministic annealing", "Going deeper"),
    estimator=DeterministicAnnealing,
)

TELL_VIEW = Setting("tell_view", one_of(layer="Layer", training="Training", autoencoder="Autoencoder"))
NORMALISE_WEIGHTS = Setting("normalise_weights", Switch(True))
NORMALISE_GRADIENT = Setting("normalise_gradient", Switch(True))
BATCH = Setting("batch", Number(0, 0, 4096))
CLUSTERING_WEIGHT = Setting("clustering_weight", Number(0.01, 0, 100))
_TELL = Entry(
    "tell",
    "TELL",
    "Writes k-means as one layer of a neural network, so that it can be trained together with an encoder.",
    full_name="inTerpretable nEuraL cLustering",
    fails="It does not untangle moons or rings: rebuilding a point does not ask the network to.",
    paper=_SOFTMAX.paper,
    page=Page("tell", "TELL: k-means as a network", "Going deeper", TELL_VIEW),
    settings=(NORMALISE_WEIGHTS, NORMALISE_GRADIENT, BATCH, CLUSTERING_WEIGHT),
    estimator=TELL,
)

_SPECTRAL = Entry(
    "spectral",
    "Spectral",
    "Runs k-means on the eigenvectors of the neighbour graph, which straightens curved groups.",
    estimator=SpectralClustering,
    arguments=lambda k, seed, rows: {
        **_k_and_seed(k, seed, rows),
        "affinity": "nearest_neighbors",
        "n_neighbors": min(10, rows - 1),
    },
    clusterer="spectral",
)

_HDBSCAN = Entry(
    "hdbscan",
    "HDBSCAN",
    "Keeps the dense regions that last longest as the density level rises, and calls the rest noise.",
    estimator=HDBSCAN,
    arguments=lambda k, seed, rows: {"min_cluster_size": max(min(5, rows // 3), rows // 50, 2), "copy": True},
)

_COMPARE = Entry(
    "compare",
    "Compare",
    "Runs every method on the same rows, to show where they agree and where each goes wrong.",
    page=Page("compare", "Methods side by side", "Going deeper"),
)

_SEGMENTS = Entry(
    "segments",
    "Segments",
    "Names the clusters, says how they differ and who is in them, and gives new rows the same names.",
    fails="Any cut can be described: the grade says whether the groups are real, or one cut among many.",
    paper="Hennig, Cluster-wise assessment of cluster stability (2007)",
    page=Page("segments", "Segments", view=SEGMENTS_VIEW),
    settings=SEGMENT_SETTINGS,
)

CATALOG = (
    _DATA,
    _SEGMENTS,
    _KMEANS,
    _SOFTMAX,
    _CHOOSE_K,
    _ERCAN,
    _CUT_SEARCH,
    _HIERARCHY,
    _SINGLE,
    _DBSCAN,
    _MIXTURE,
    _LATENT_CLASSES,
    _ANNEALING,
    _TELL,
    _SPECTRAL,
    _HDBSCAN,
    _COMPARE,
)
"""The way of an analyst, and then the methods in the order of a course."""
METHODS = {entry.key: entry for entry in CATALOG if entry.estimator}
PAGED = {entry.page.name: (entry, entry.page) for entry in CATALOG if entry.page}
"""The entries that have a page, by its name."""


def methods(cut_decides: bool) -> dict[str, Entry]:
    """`METHODS`, with ERCAN as the setting of that name has it."""
    return METHODS | {_ERCAN.key: _ERCAN_AUTO} if cut_decides else METHODS
