"""Choose k: what is said, drawn and downloaded is one thing."""

import numpy as np
from playwright.sync_api import expect
from sklearn.metrics import adjusted_rand_score


def downloaded(visitor):
    return visitor.rows()["cluster"].astype(int).to_numpy()


def test_the_partition_on_screen_is_the_one_that_is_downloaded_and_carried_on(visitor):
    visitor.open_state("choose_k", "rings", choose_view="evidence", k_max=4).shows("2 distinct groups.")
    visitor.shows("cannot follow these groups' shapes")
    rings = visitor.layer("points", "labels")
    assert np.array_equal(downloaded(visitor), rings)

    visitor.click_at(2, 0.1, "chart0").says("At k = 2")
    halves = visitor.layer("points", "labels")
    assert adjusted_rand_score(rings, halves) < 0.1
    assert np.array_equal(downloaded(visitor), halves)

    visitor.press("The answer").says("The answer has 2 parts")
    visitor.press("Go on with these 2")
    expect(visitor.app.locator(".st-key-cards")).to_be_visible()
    assert np.array_equal(downloaded(visitor), rings)


def test_the_kernel_form_says_why_it_differs_on_the_page_and_in_the_report(visitor):
    visitor.open_state("choose_k", "rings", size=200, k_max=6, form="kernel", bandwidth=0.001)
    visitor.shows("The bars are flat because no two points are near")
    visitor.type("Bandwidth", 1000).shows("the Kernel form depends on its bandwidth")
    report = visitor.download("Report").decode()
    assert "the Kernel form depends on its bandwidth" in report
    assert "kernel=True" in report


def test_k_and_k_max_above_the_distinct_points_are_capped_with_the_reason(visitor):
    visitor.open_state("choose_k", "six", k=9, k_max=30).shows("k_max was lowered from 30 to 5")
    assert len(set(downloaded(visitor))) == 3
    visitor.page.get_by_text("The numbers for every k").click()
    expect(visitor.page.get_by_test_id("glide-cell-0-4")).to_have_text("5")
    visitor.go("k-means").shows("only 6 distinct points")
    assert len(set(downloaded(visitor))) == 6
