import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from algorithms import UserError
from data import labelled_csv, prepare, table_from_frame

COUNT = 300
KINDS = np.arange(COUNT) % 3


def auto(frame, **how):
    return prepare(frame, **{"scaling": "auto", "missing": "auto"} | how)


def groups(random, width=3):
    centres = 6.0 * (np.arange(width) % 3 == KINDS[:, None])
    return pd.DataFrame(50 + 4 * random.normal(centres)).round(2).add_prefix("m")


def found(prepared, kinds=KINDS):
    return adjusted_rand_score(
        kinds, KMeans(kinds.max() + 1, n_init=3, random_state=0).fit_predict(prepared.X)
    )


def decided(prepared, kind):
    return [name for each in prepared.decisions if each.kind == kind for name in each.columns]


def weights(prepared):
    return {rule.column: rule.weight for rule in prepared.recipe.rules}


CLUTTER = {
    "flags": lambda random: random.integers(0, 2, COUNT),
    "counts": lambda random: random.poisson(1, COUNT),
    "ratings": lambda random: random.integers(1, 6, COUNT),
    "mostly zero": lambda random: (random.random(COUNT) < 0.2) * random.poisson(40, COUNT),
    "uniform": lambda random: random.random(COUNT),
    "skewed": lambda random: random.lognormal(0, 1.5, COUNT),
    "heavy tails": lambda random: random.standard_t(2, COUNT),
}


@pytest.mark.parametrize("kind", CLUTTER)
def test_columns_without_groups_do_not_drown_those_with_them(kind):
    random = np.random.default_rng(1)
    clutter = {f"n{at}": CLUTTER[kind](random) for at in range(8)}
    prepared = auto(groups(random).assign(**clutter))
    assert found(prepared) > 0.97
    assert decided(prepared, "damped") == list(clutter)


@pytest.mark.parametrize("kind", CLUTTER)
def test_among_noise_no_column_is_preferred(kind):
    random = np.random.default_rng(2)
    prepared = auto(pd.DataFrame({f"n{at}": CLUTTER[kind](random) for at in range(5)}))
    assert min(weights(prepared).values()) > 0.9


def test_groups_that_show_only_in_two_columns_together_outweigh_a_third():
    random = np.random.default_rng(3)
    kinds = np.arange(COUNT) % 5
    places = random.normal(np.array([[0, 0], [-3, -3], [-3, 3], [3, -3], [3, 3]])[kinds], 0.75)
    prepared = auto(pd.DataFrame(places, columns=["a", "b"]).assign(age=random.uniform(18, 70, COUNT)))
    assert (found(prepared, kinds) > 0.9, decided(prepared, "damped")) == (True, ["age"])


def test_amounts_get_a_log_but_skew_that_groups_explain_does_not():
    random = np.random.default_rng(4)
    prepared = auto(np.exp((groups(random) - 50) / 4))
    assert (found(prepared) > 0.97, decided(prepared, "log")) == (True, ["m0", "m1", "m2"])
    uneven = random.normal(np.repeat([10, 60, 80], [220, 40, 40]), 2)
    assert not decided(auto(pd.DataFrame({"size": uneven})), "log")


def test_slips_are_drawn_in_and_keep_their_order():
    frame = groups(np.random.default_rng(5))
    frame.loc[[7, 90], "m0"] = [5_000, 70_000]
    prepared = auto(frame)
    assert prepared.X[:, 0].argsort()[-2:].tolist() == [7, 90]
    assert prepared.X[:, 0].max() < 3.5
    assert prepared.decisions[0].sentence.endswith("2 in “m0” (as far as 70,000).")
    np.testing.assert_allclose(prepared.original(prepared.X), frame, rtol=1e-9)


def test_ten_far_rows_stay_a_group_though_only_one_column_shows_it():
    kinds = np.repeat([0, 1, 2], [1500, 1500, 10])
    places = np.random.default_rng(6).normal(np.array([[0, 0, 0], [30, 0, 0], [0, 30, 0]])[kinds])
    prepared = auto(pd.DataFrame((places + 100) * [1, 50, 3]).add_prefix("m"))
    assert (found(prepared, kinds), decided(prepared, "bounded")) == (1, [])


def test_repeats_count_once_and_rounding_errors_not_at_all():
    random = np.random.default_rng(7)
    frame = pd.DataFrame(random.normal(50, 5, (COUNT, 2)), columns=["minutes", "calls"])
    frame = frame.assign(charge=(0.17 * frame.minutes).round(2), rate=random.choice([0.3, 0.1 + 0.2], COUNT))
    assert weights(auto(frame)) == {"minutes": 0.71, "calls": 1, "charge": 0.71}
    assert not auto(frame, columns=list(frame)).X[:, 3].any()


def test_columns_in_one_unit_keep_their_shape():
    random = np.random.default_rng(8)
    drawing = pd.DataFrame(random.normal(0, [5, 1], (COUNT, 2)), columns=["x", "y"])
    np.testing.assert_array_equal(auto(drawing).X, drawing)
    np.testing.assert_allclose(auto(drawing.set_axis(["eruption", "wait"], axis=1)).X.std(axis=0), 1)
    pixels = pd.DataFrame(random.integers(0, 17, (COUNT, 20))).assign(corner=random.random(COUNT) // 0.98)
    X = auto(pixels).X
    np.testing.assert_allclose(X.std(axis=0) / X[:, 0].std(), pixels.std() / pixels[0].std())


def test_missing_values_are_filled_from_similar_rows_and_the_recipe_repeats_it():
    random = np.random.default_rng(9)
    whole = groups(random, 9)
    frame = whole.mask(random.random(whole.shape) < 0.15)
    frame.loc[COUNT - 1, "m2":] = np.nan
    frame.loc[:9, "m0"] = -999
    table = table_from_frame(frame, "a")
    prepared = auto(table)
    assert (len(prepared.rows), decided(prepared, "codes")) == (COUNT - 1, ["m0"])
    assert found(prepared, KINDS[:-1]) > 0.97
    # The median would be about 10 off on average.
    assert np.abs(prepared.original(prepared.X) - whole[:-1]).to_numpy().sum() / prepared.n_imputed < 5
    np.testing.assert_array_equal(prepared.recipe.apply(frame).X, prepared.X)
    assert b"m0 = " in labelled_csv(table, prepared, KINDS[:-1])


@pytest.mark.parametrize("seed", range(4))
def test_no_filled_row_lands_between_the_groups(seed):
    random = np.random.default_rng(seed)
    whole = pd.concat([groups(random) for _ in range(4)], ignore_index=True)
    prepared = auto(whole.mask(random.random(whole.shape) < 0.2))
    filled = prepared.original(prepared.X)
    # Each group is high in one column: 74 against 50.
    assert np.mean((filled > 62).sum(axis=1) != 1) < 0.015


def test_filled_rows_do_not_heap_up_around_the_stand_ins():
    random = np.random.default_rng(0)
    whole = pd.DataFrame({"a": random.random(2000), "b": 1000 * random.random(2000)})
    prepared = auto(whole.assign(b=whole.b.mask(whole.index % 2 == 0)))
    filled = pd.DataFrame(prepared.X[::2], columns=["a", "b"])
    # The stand-ins lie about 0.4 deviations apart. By the nearest alone, each one's rows span 0.05.
    assert filled.groupby("b").a.agg(np.ptp).median() > 0.4


def test_a_rare_amount_counts_less_than_a_common_one():
    random = np.random.default_rng(0)
    amounts = random.lognormal(5, 0.7, (2, COUNT))
    weight = weights(
        auto(groups(random).assign(common=amounts[0], rare=amounts[1] * (np.arange(COUNT) < 15)))
    )
    assert weight["rare"] < 0.6 * weight["common"]


def test_a_count_times_a_price_is_not_counted_again():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"items": random.poisson(2, COUNT), "price": random.lognormal(3, 0.5, COUNT)})
    frame["amount"] = (frame["items"] * frame["price"]).round(1).mask(frame.index < 5)
    prepared = auto(frame.assign(also=frame["items"] + KINDS % 2, member=1.0 * (frame.index > 9)))
    (product,) = (each for each in prepared.decisions if each.kind == "product")
    assert product.sentence == "“amount” is “items” times “price”, so it is not counted again."
    assert (weights(prepared)["amount"], weights(auto(frame, **product.change))["amount"]) == (0.01, 1)


@pytest.mark.parametrize("spell", [lambda lengths: lengths, lambda lengths: lengths.astype(str)])
def test_a_duration_is_a_measurement(spell):
    frame = groups(np.random.default_rng(11))
    prepared = auto(frame.assign(m1=spell(pd.to_timedelta(frame.m1, unit="D"))))
    np.testing.assert_allclose(prepared.original(prepared.X), frame)


def messy(count):
    random = np.random.default_rng(13)
    frame = pd.concat([groups(random) for _ in range(count // COUNT)], ignore_index=True)
    frame = frame.assign(
        spend=random.lognormal(3, 1, count),
        flag=random.integers(0, 2, count),
        twice=2 * frame.m2,
        wave=1 + frame.index % 3,
    )
    frame.loc[3, "m0"], frame.loc[10:20, "m1"], frame.loc[30:90, "spend"] = 9e4, -999, np.nan
    return frame


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = messy(3000)
    shuffled = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    first, second = auto(frame), auto(shuffled)
    np.testing.assert_array_equal(second.X[:, ::-1], first.X[shuffled.index])


def test_every_decision_can_be_undone():
    frame = messy(COUNT)
    decisions = auto(frame).decisions
    assert {each.kind for each in decisions} == {
        "left out",
        "codes",
        "gaps",
        "log",
        "bounded",
        "repeats",
        "damped",
    }
    for decision in decisions:
        assert not set(decision.columns) & set(decided(auto(frame, **decision.change), decision.kind))


def test_weights_apply_under_any_scaling_and_are_checked():
    frame = groups(np.random.default_rng(14))
    np.testing.assert_allclose(prepare(frame, weights={"m1": 2, "m2": 0}).X.std(axis=0), [1, 2, 0])
    for how, cause in [
        ({"weights": {"m1": -1}}, "weight of “m1”"),
        ({"weights": {"m9": 1}}, "no column “m9”"),
        ({"curves": {"m1": "cubic"}}, "curve of “m1”"),
    ]:
        with pytest.raises(UserError, match=cause):
            auto(frame, **how)


@pytest.mark.filterwarnings("error")
def test_awkward_tables_give_finite_numbers_or_a_message():
    random = np.random.default_rng(15)
    makers = [*CLUTTER.values(), lambda _: np.zeros(COUNT), lambda _: np.arange(COUNT) // 290]
    for _ in range(60):
        count, width = random.choice([1, 2, 3, 9, 14, 40, COUNT]), random.choice([1, 2, 3, 5])
        columns = [
            makers[at](random)[-count:] * random.choice([1, 1, -1, 1e-100, 1e100])
            for at in random.integers(len(makers), size=width)
        ]
        frame = (
            pd.DataFrame(np.column_stack(columns))
            .add_prefix("c")
            .mask(random.random((count, width)) < random.choice([0, 0.3]))
        )
        try:
            prepared = auto(
                frame, curves={"c0": random.choice(["log", "bounded"])} if random.random() < 0.3 else {}
            )
        except UserError:
            continue
        assert np.isfinite(prepared.X).all()
        assert np.isfinite(prepared.original(prepared.X)).all()


def test_a_row_is_called_by_a_column_that_tells_rows_apart():
    rows = pd.DataFrame({"species": ["a", "b"] * 20, "tag": [f"T{row}" for row in range(40)], "mass": 1.0})
    assert table_from_frame(rows, "").places([3]) == "row 3 “T3”"
    assert table_from_frame(rows.drop(columns="tag"), "").places([3]) == "row 3"
