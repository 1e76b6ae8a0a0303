"""From k-means to a neural network."""

import streamlit as st

from algorithms import TELL, train_layer
from lab.catalog import BATCH, CLUSTERING_WEIGHT, NORMALISE_GRADIENT, NORMALISE_WEIGHTS, TELL_VIEW
from lab.settings import SEED
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching.starts import kmeans_run, start_controls
from ui.scene.autoencoder import end_to_end
from ui.scene.fits import Result, numbered
from ui.scene.layer import one_layer, training

lab = frame.begin()
picture, side = frame.layout(controls_width=270)

with side:
    view = controls.views(TELL_VIEW)
    k = controls.cluster_count()

if view == "layer":
    with side:
        start_controls(lab, label="Centres: k-means from")
        selected = controls.selected_point()
        st.latex(r"\small z_j = w_j^\top x + b_j - \|x\|^2")
        st.caption(
            "Unit j scores a row **x** with its weights **w** and its bias **b**. The top score **z** wins."
        )
    run = kmeans_run(lab)
    with picture:
        player.show(one_layer, run, selected, run=run.key, on={"select": controls.select_row})
    results.offer(lambda _: run.result("The layer, which is k-means"))

elif view == "training":
    with side:
        start_controls(lab)
        weights = controls.switch(
            NORMALISE_WEIGHTS,
            "Normalise weights",
            "Off: a unit's weights w and bias b move freely, and soon describe no centre.",
        )
        gradient = controls.switch(
            NORMALISE_GRADIENT, "Normalise gradient", "On: every step has the same length."
        )
        batch = controls.stops(
            BATCH,
            "Mini-batch size",
            [0, 4, 16, 64, 256],
            "Small batches learn online, a few rows at a time.",
            "all rows",
        )
        st.caption("Beyond the paper: with normalised weights, the points are first lifted onto a sphere.")
    trained = fit(
        lab.dataset,
        train_layer,
        centers=kmeans_run(lab).centres(0),
        normalize_weights=weights,
        normalize_gradient=gradient,
        batch_size=batch or None,
        random_state=lab[SEED],
    )
    with picture:
        player.show(training, trained)
    last = trained.value[-1]
    summary = f"The layer after {last.epoch} epochs{', diverged' if last.diverged else ''}."
    results.offer(lambda _: Result(summary, last.labels, f"labels = {trained.code}[-1].labels"))

else:
    with side:
        weight = controls.stops(
            CLUSTERING_WEIGHT,
            "λ, the weight of clustering",
            [0.0, 0.001, 0.01, 0.1, 1.0, 10.0],
            "The paper states 0.01. As its code averages the losses, that is about 1 here on Digits.",
        )
        seed = controls.seed()
        st.latex(r"\small L = L_\text{rebuild} + \lambda\, L_\text{cluster}")
        st.caption(
            "Training lowers the total loss **L**. The autoencoder does the work: on the Digits example, "
            "λ = 0 is as accurate. The clustering loss pulls each code towards the centre that it already "
            "has, so a larger λ tightens the clusters but does not correct them."
        )
    fitted = fit(
        lab.dataset,
        TELL,
        n_clusters=k,
        autoencoder=True,
        clustering_weight=weight,
        random_state=seed,
    )
    with picture:
        player.show(end_to_end, fitted)
    results.offer(lambda _: numbered(f"TELL with an autoencoder, k = {k}.", fitted, fitted.value.labels_))

with frame.details(), st.expander("Interpretable, or explained afterwards?"):
    st.markdown(
        "A model is **interpretable** when its parts mean something by design. Here each unit *is* a "
        "cluster, its weights *are* twice its centre, and its score *is* minus a squared distance, so you "
        "can check a decision by hand.\n\nA model is **explained afterwards** when a second tool, such as a "
        "saliency map, guesses why a black box answered as it did. The guess can be wrong. In TELL only the "
        "cluster layer is interpretable: the encoder before it is still a black box, and decoding the "
        "centres is a way to look inside."
    )
