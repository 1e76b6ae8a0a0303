"""The explorer, in a saved file and on the Segments page."""

import io

import msgspec
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pptx import Presentation

import clusterlab
from benchmarks.serving import ROOT
from data.conditions import Levels, Outline, Range, Search
from lab.links import from_token, to_record
from segments.explorer import Exploration, View
from segments.explorer.columns import POSITION

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
WIDGET = "document.querySelector('.ex-root').widget"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>"


def make_shops(count):
    """Every third shop is large, and lies in the north."""
    random, is_large = np.random.default_rng(0), np.arange(count) % 3 == 0
    shops = pd.DataFrame(
        {
            "shop": [f"Shop {number}" for number in range(count)],
            "sales": (random.lognormal(3, 1.3, count) * np.where(is_large, 9, 1)).round(2),
            "staff": random.normal(np.where(is_large, 80, 20), 4).round(),
            "rating": random.normal(size=count),
            "latitude": random.normal(np.where(is_large, 56, 51), 0.4).round(4),
            "longitude": random.normal(-2, 0.6, count).round(4),
            "opened": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 9000, count), "h"),
            "format": np.where(is_large, MARKUP, random.choice(["Kiosk", "Café"], count)),
            "sells": random.choice(["tea; cake", "tea", "cake; maps", "maps; tea; cake"], count),
        }
    )
    shops.loc[5:9, ["rating", "format"]] = None
    return shops


SHOPS = make_shops(300)


@pytest.fixture(scope="module")
def found():
    return clusterlab.segment(SHOPS, k=2)


@pytest.fixture(scope="module")
def saved_file(found, tmp_path_factory):
    found.explore().save(path := tmp_path_factory.mktemp("explorer") / "shops.html")
    return path


@pytest.fixture
def opened(browser, saved_file):
    pages, errors = [], []

    def new(**options):
        pages.append(page := browser.new_context(reduced_motion="reduce", **options).new_page())
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(saved_file.as_uri())
        return drawn(page)

    yield new
    for page in pages:
        page.context.close()
    assert errors == []


def drawn(page):
    page.wait_for_selector(".ex-root:not(.ex-waiting)")
    return page


def show(page, x, y):
    page.get_by_label("Across", exact=True).select_option(x)
    page.get_by_label("Up", exact=True).select_option(y)
    has_axes(page, x, y)


def has_axes(page, x, y):
    plane = f"{WIDGET}.map.plane"
    page.wait_for_function(
        f"([x, y]) => {plane}.x.column.name === x && {plane}.y.column.name === y", arg=[x, y]
    )


def on_map(page, *shares):
    page.locator(".ex-map").scroll_into_view_if_needed()
    box = page.locator(".ex-map").bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]


def drag(page, pixels, release=True):
    page.mouse.move(*pixels[0])
    page.mouse.down()
    for pixel in pixels[1:]:
        page.mouse.move(*pixel, steps=2)
    if release:
        page.mouse.up()


TOP_HALF = (0.01, 0.5), (0.99, 0.5), (0.99, 0), (0.01, 0)


def selects(page, count):
    expect(page.locator(".ex-rows header b")).to_have_text(f"Selected rows: {count:,}")


def test_the_browser_and_python_pick_the_same_rows(opened, found):
    page, exploration, random = opened(), Exploration(found.analysis, found.names), np.random.default_rng(1)
    components = page.evaluate(f"{WIDGET}.withRole('component').map(({{ name }}) => name)")

    def ring(x, y):  # It crosses itself, and its corners lie on rows.
        return tuple(zip(random.choice(x, 9).tolist(), random.choice(y, 9).tolist(), strict=True))

    sales, staff, rating = SHOPS["sales"], SHOPS["staff"], SHOPS["rating"].dropna()
    single = [
        Range("sales", *sorted(sales[:2].tolist())),
        Range("rating", high=float(rating[3])),
        Range("opened", 18_400, 18_500.99999),
        Levels("format", ("Café", None)),
        Levels("sells", ("maps",)),
        Levels("rating", (None,)),
        Search("CAFÉ shop 1"),
        exploration.showing_segment(1).selection[0],
        Outline("staff", "rating", (ring(staff, rating), ring(staff, rating))),
        Outline("sales", "staff", (ring(sales + 0.001, staff),), log_x=True),
        Outline(*components, (ring(*random.normal(size=(2, 20))),)),
        Levels(POSITION, ("3", "7")),
    ]
    negated = [msgspec.structs.replace(each, negated=True) for each in single]
    cases = [(each,) for each in single + negated] + list(
        zip(single, np.roll(single + negated, 1), strict=False)
    )
    for conditions in cases:
        sent = View(selection=conditions).to_browser()["selection"]
        theirs = page.evaluate(f"(conditions) => [...{WIDGET}.selector.rows(conditions).mask]", sent)
        assert np.array_equal(theirs, exploration.mask(conditions)), conditions
        assert len(conditions) > 1 or 0 < sum(theirs) < len(SHOPS)


def test_selections_combine_and_every_view_follows(opened):
    page = opened()
    show(page, "rating", "staff")
    drag(page, on_map(page, *TOP_HALF))
    large = SHOPS[(SHOPS["staff"] > 50) & SHOPS["rating"].notna()]
    selects(page, len(large))
    expect(page.locator(".ex-note")).to_contain_text("5 not drawn")
    assert page.locator(".ex-chart b").first.inner_text() in ("staff", "latitude", "format")
    expect(page.locator(".ex-chart b").last).not_to_have_text("sales")

    page.get_by_label("sales, from").fill("100")
    page.keyboard.press("Enter")
    large = large[large["sales"] >= 100]
    selects(page, len(large))
    page.get_by_role("group", name="sells").get_by_role("button", name="maps").click()
    large = large[large["sells"].str.contains("maps")]
    selects(page, len(large))
    expect(page.locator(".ex-chip")).to_have_text(["Lasso on rating, staff", "sales ≥ 100", "sells: maps"])

    page.locator(".ex-rows").get_by_role("button", name="sales").click()
    expect(page.locator(".ex-rows tbody th").first).to_have_text(large.loc[large["sales"].idxmax(), "shop"])
    with page.expect_download() as download:
        page.get_by_label("Download the selected rows").click()
    assert set(pd.read_csv(download.value.path())["shop"]) == set(large["shop"])

    page.get_by_label("Remove Lasso").click()
    page.get_by_role("button", name="sells: maps", exact=True).click()
    selects(page, ((SHOPS["sales"] >= 100) & ~SHOPS["sells"].str.contains("maps")).sum())


def test_a_row_that_is_found_is_marked_with_those_most_like_it(opened, found):
    page, X = opened(), found.prepared.X
    page.get_by_label("Search the rows").fill("shop 123")
    card = page.get_by_role("region", name="The marked row")
    expect(card.get_by_role("heading").first).to_have_text("Shop 123")
    nearest = np.argsort(np.linalg.norm(X - X[123], axis=1))[1:4]
    assert card.locator("li span").all_inner_texts()[:3] == [f"Shop {row}" for row in nearest]
    expect(card).to_contain_text(MARKUP)
    card.get_by_role("button", name="Select them").click()
    selects(page, 9)


def test_a_known_label_is_crossed_with_the_segments_and_places_lie_on_land(opened, found):
    page = opened()
    page.get_by_label("Colour", exact=True).select_option("format")
    expect(page.locator(".ex-legend")).to_contain_text(MARKUP)
    counts = pd.crosstab(found.labels, SHOPS["format"]).loc[found.labels[1]]
    page.locator(".ex-cross").get_by_role("button", name=str(counts["Kiosk"]), exact=True).first.click()
    selects(page, counts["Kiosk"])
    assert page.locator("img").count() == 0

    page.get_by_label("Map", exact=True).select_option("Places")
    page.wait_for_function(f"{WIDGET}.map.plane.isEarth")
    cities = page.evaluate(f"{WIDGET}.parts.table.arrays['city names']")
    assert "Leeds" in cities
    assert "Paris" not in cities
    blue_over_red = f"""(place) => {{
        const {{ ground, plane }} = {WIDGET}.map;
        const [red, , blue] = ground.getContext("2d").getImageData(...plane.pixelOf(place), 1, 1).data;
        return blue - red;
    }}"""
    leeds, north_sea = (page.evaluate(blue_over_red, place) for place in ([-1.5, 53.7], [1.5, 54.5]))
    assert leeds <= 0 < north_sea


def test_a_saved_explorer_words_a_new_selection_with_true_counts(opened):
    page = opened()
    show(page, "rating", "staff")
    drag(page, on_map(page, *TOP_HALF))
    is_chosen = (SHOPS["staff"] > 50) & SHOPS["rating"].notna()
    ours, theirs = (SHOPS["staff"][rows].median() for rows in (is_chosen, ~is_chosen))
    expect(page.locator(".ex-traits")).to_contain_text(f"staff: median {ours:g}, against {theirs:g}")
    size = is_chosen.sum()
    expect(page.locator(".ex-answer")).to_contain_text(f"catches {size} of the {size}")


def test_a_lasso_on_levels_takes_all_that_it_goes_around(opened):
    page = opened()
    show(page, "format", "staff")
    drag(page, on_map(page, (0.01, 0.5), (0.99, 0.5), (0.99, 0), (0.01, 0), (0.01, 0.48)))
    selects(page, 100)


def test_a_row_off_the_map_says_so(opened):
    page = opened()
    show(page, "rating", "staff")
    page.locator(".ex-rows").get_by_role("button", name="Shop 5", exact=True).click()
    expect(page.get_by_role("region", name="The marked row")).to_contain_text("its rating is missing")


@pytest.mark.parametrize(
    ("choices", "axes"),
    [
        ([["Across", "sales"], ["Up", "staff"]], ("sales", "staff")),
        ([["Up", "staff"], ["Across", "sales"]], ("sales", "staff")),
        ([["Across", "sales"], ["Up", "staff"], ["Up", "sales"]], ("staff", "sales")),
    ],
)
def test_axes_chosen_faster_than_the_map_is_drawn_all_count(opened, choices, axes):
    page = opened()
    choose_in_one_frame = """(choices) => {
      for (const [label, value] of choices) {
        const menu = Object.assign(document.querySelector(`select[aria-label="${label}"]`), { value });
        menu.dispatchEvent(new Event("change"));
      }
    }"""
    page.evaluate(choose_in_one_frame, choices)
    has_axes(page, *axes)


def test_chips_removed_faster_than_the_map_is_drawn_all_go(opened):
    page = opened()
    page.evaluate(
        f"(selection) => {WIDGET}.change({{ selection }})",
        msgspec.to_builtins([Search("tea"), Range("staff", 50)]),
    )
    expect(page.locator(".ex-chip")).to_have_count(2)
    page.locator(".ex-chip .ex-icon").evaluate_all("(buttons) => buttons.forEach((each) => each.click())")
    expect(page.locator(".ex-chip")).to_have_count(0)


def test_it_works_from_the_keyboard_and_by_touch(opened, require):
    page = opened()
    show(page, "latitude", "staff")
    page.get_by_role("application").focus()
    page.keyboard.down("Shift")
    for key in ["ArrowRight"] * 40 + ["ArrowUp"] * 25:
        page.keyboard.press(key)
    page.keyboard.up("Shift")
    selects(page, 100)
    page.keyboard.press("Escape")
    expect(page.locator(".ex-chip")).to_have_count(0)

    phone = opened(color_scheme="dark", **PHONE)
    show(phone, "latitude", "staff")
    phone.get_by_role("button", name="Lasso").tap()
    session = phone.context.new_cdp_session(phone)
    for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 3, on_map(phone, *TOP_HALF), strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + 1}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    selects(phone, 100)
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")

    require(AXE.exists(), "axe-core (npm ci)")
    for each in (page, phone):
        each.evaluate(AXE.read_text())
        violations = each.evaluate("axe.run('.ex-root')")["violations"]
        assert [v["nodes"][0]["html"] for v in violations if v["impact"] in ("serious", "critical")] == []


def test_on_the_page_a_selection_gets_words_and_outlasts_a_reload_and_a_link(visitor, arrive):
    page = drawn(visitor.open().drop("shops.csv", SHOPS.to_csv(index=False).encode()).page)
    show(page, "latitude", "staff")
    page.get_by_label("Colour", exact=True).select_option("sales")
    sent = len(visitor.idle().sent)
    drag(page, on_map(page, *TOP_HALF), release=False)
    selects(page, 100)
    assert len(visitor.sent) == sent
    page.mouse.up()
    expect(page.locator(".ex-traits")).to_contain_text("staff", ignore_case=True)
    rows = pd.read_csv(io.BytesIO(visitor.idle().download("Download the selected rows")))
    assert rows["shop"].tolist() == SHOPS["shop"][::3].tolist()

    visitor.settled().page.reload()
    guest = arrive().open(visitor.settled().share(with_rows=True))
    for each in (page, guest.page):
        selects(drawn(each), 100)
        expect(each.get_by_label("Colour", exact=True)).to_have_value("sales")
        expect(each.get_by_label("Across", exact=True)).to_have_value("latitude")

    page.get_by_role("button", name="Compare", exact=True).click()
    page.get_by_role("group", name="format").get_by_role("button", name="Kiosk").click()
    expect(page.locator(".ex-answer")).to_contain_text("against the 100 held")
    expect(page.locator(".ex-traits")).to_contain_text("staff", ignore_case=True)
    visitor.idle().press("Undo").press("Undo")
    selects(page, 100)

    page.locator(".ex-files summary").click()
    assert b"$explorer.showOffline" in visitor.download("It holds all the rows")


def test_the_columns_are_sent_once_and_all_rows_are_sorted(visitor):
    shops = make_shops(6000)
    page = drawn(visitor.open().drop("shops.csv", shops.to_csv(index=False).encode()).page)
    page.locator(".ex-rows").get_by_role("button", name="sales").click()
    first, last = (shops.loc[row, "shop"] for row in (shops["sales"].idxmax(), shops["sales"].idxmin()))
    expect(page.locator(".ex-rows tbody th").first).to_have_text(first)
    page.locator(".ex-scroller").evaluate("(list) => list.scrollTo(0, list.scrollHeight)")
    expect(page.locator(".ex-rows tbody th").last).to_have_text(last)

    page.evaluate(f"() => {{ window.before = {WIDGET}.parts.table; }}")
    page.get_by_label("Colour", exact=True).select_option("staff")
    visitor.idle().go("Data").go("Segments")
    assert drawn(page).evaluate(f"before === {WIDGET}.parts.table")


def test_a_selection_steers_and_the_deck_shows_the_map_on_screen(visitor):
    page = drawn(visitor.open().drop("shops.csv", SHOPS.to_csv(index=False).encode()).page)
    show(page, "rating", "sales")
    deck = Presentation(io.BytesIO(visitor.idle().download("Slides")))
    charts = "".join(
        shape.chart.part.blob.decode() for slide in deck.slides for shape in slide.shapes if shape.has_chart
    )
    assert "Sales (log scale)" in charts
    assert page.evaluate(f"{WIDGET}.map.plane.y.isLog")

    def select_late():
        page.get_by_label("opened, from").fill("2020-10-01")
        page.keyboard.press("Enter")
        selects(page, late)
        return visitor.idle()

    late = (SHOPS["opened"] >= "2020-10-01").sum()
    select_late().press("Make a segment")
    expect(page.locator(".ex-chip")).to_have_count(0)
    page.locator(".ex-key").last.click()
    selects(page, late)
    page.get_by_label("Remove").first.click()

    for action, left in (("Only these", late), ("Leave these out", len(SHOPS) - late)):
        select_late().press(action)
        expect(page.locator(".ex-rows header b")).to_have_text(f"All {left} rows")
        expect(page.get_by_label("Up", exact=True)).to_have_value("sales")
        visitor.idle().press("Undo")
        selects(page, late)


def test_a_private_selection_is_in_no_address_and_goes_with_forget_it(visitor):
    page = drawn(visitor.open().drop("shops.csv", SHOPS.to_csv(index=False).encode()).page)
    page.get_by_role("group", name="format").get_by_role("button", name="Kiosk").click()
    assert "s=" not in visitor.settled().page.url
    assert "?" not in visitor.share(with_rows=True).partition("#")[0]
    kept = page.evaluate("history.state.clusterlab.state")
    assert "Kiosk" not in str(to_record(from_token(kept)))

    visitor.jump("dataset").forget_it()
    page.go_back()
    visitor.idle().page.reload()
    assert "Kiosk" not in visitor.settled().page.content()
