"""A messy file on the Data page: what is shown of its reading, and the clicks that correct it."""

import io
from datetime import datetime

import openpyxl
import pandas as pd
from playwright.sync_api import expect

FARMS = b"""Farm census

farm,Region,area,output
,,ha,t
A,1,12.5,301.2
B,2,14.1,288.4
C,1,-999,150.9
D,2,33.8,162.3
E,1,35.2,171.7
F,2,11.9,310.6
All,,,1385.1
Source: own survey
"""


def click_row(visitor, line, correction):
    visitor.page.get_by_role("button", name=f"Line {line}", exact=True).click()
    visitor.page.locator(".cl-corrections").get_by_role("button", name=correction, exact=True).click()
    return visitor


def has_kinds(visitor, *counts):
    for kind, count in zip(("above", "header", "data", "out", "below"), counts, strict=True):
        expect(visitor.page.locator(f".cl-raw [data-kind={kind}]")).to_have_count(count)
    return visitor.idle()


def test_clicks_correct_a_reading_and_the_corrections_undo_and_travel(visitor):
    has_kinds(visitor.open().upload("farms.csv", FARMS), 1, 2, 6, 1, 1)
    visitor.shows("farms.csv: 6 rows, 3 columns")
    visitor.shows("Taken as a code for “missing”: -999 in “area (ha)”.")
    visitor.press("Use it as written").shows("-999 in “area (ha)” lies far from the other values")
    visitor.press("Treat it as missing").shows("“-999” in “area (ha)” is read as missing.")
    visitor.shows("farms.csv: 6 rows")  # The missing value is filled in.
    has_kinds(click_row(visitor, 5, "Leave it out"), 1, 2, 5, 2, 1).shows("farms.csv: 5 rows")
    has_kinds(click_row(visitor, 9, "End the data here"), 1, 2, 4, 1, 3).shows("farms.csv: 4 rows")
    has_kinds(visitor.press("Undo"), 1, 2, 5, 2, 1)
    visitor.page.get_by_label("Role of Region").select_option("Known groups")
    visitor.page.get_by_label("Role of output (t)").select_option("Not used")
    visitor.shows("farms.csv: 4 rows, 1 column")

    saved = visitor.idle().press("Share").download("Save as a file")
    other = has_kinds(visitor.forget().open().upload("mine.clusterlab", saved), 1, 2, 5, 2, 1)
    other.shows("farms.csv: 4 rows, 1 column")
    expect(other.page.get_by_label("Role of Region")).to_have_value("known groups")
    has_kinds(click_row(other, 4, "Make it the header"), 2, 1, 5, 2, 1)
    expect(other.page.get_by_label("Role of ha")).to_be_visible()


def test_doubts_stay_in_the_table_view_and_its_toolbar_covers_nothing(visitor):
    page = visitor.open().upload("farms.csv", FARMS).view("Table").page
    visitor.shows("totals of other rows: row 6 (line 11)")
    visitor.shows("farms.csv: 6 rows, 3 columns")
    visitor.view("Examples").press("Six points").view("Table")
    page.get_by_test_id("stDataFrame").hover()
    toolbar = page.get_by_test_id("stDataFrame").get_by_test_id("stElementToolbar").bounding_box()
    watch = page.get_by_role("button", name="Watch k-means").bounding_box()
    assert toolbar["y"] >= watch["y"] + watch["height"]


def test_an_empty_sheet_keeps_the_menu_and_an_edit_keeps_dates_and_totals(visitor):
    days = pd.date_range("2024-01-01", periods=4)
    rows = pd.DataFrame({"x": [1.5, 2.25, 3.7, 7.45], "y": [10.1, 20.7, 33.3, 64.1], "day": days})
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        rows.assign(name=["a", "b", "c", "Total"]).to_excel(writer, sheet_name="Data", index=False)
        pd.DataFrame().to_excel(writer, sheet_name="Empty")
    visitor.open().upload("days.xlsx", book.getvalue()).choose("Sheet", "Empty").shows("No table was found")
    visitor.choose("Sheet", "Data").view("Table")
    visitor.edit_first_cell("9.5", x=150).key("Enter").shows("days.xlsx (edited): 3 rows")
    exported = visitor.idle().go("k-means").press("Results").download("Rows as xlsx")
    first = list(openpyxl.load_workbook(io.BytesIO(exported)).active.values)[1]
    assert first[:3] == (9.5, 10.1, datetime(2024, 1, 1))


def test_on_a_phone_the_upload_button_is_in_sight(arrive):
    visitor = arrive(viewport={"width": 390, "height": 700}).open().view("Upload")
    expect(visitor.page.get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport(ratio=1)
    visitor.upload("farms.csv", FARMS).shows("Keep it")
    assert visitor.page.locator(".cl-raw").bounding_box()["width"] < 390


def test_the_menus_of_one_file_do_not_outlast_it(visitor):
    def book(*sheets):
        with pd.ExcelWriter(content := io.BytesIO()) as writer:
            for sheet in sheets:
                pd.DataFrame({"x": [1.5, 2.25, 3.7], "y": [9.1, 2.7, 3.3]}).to_excel(writer, sheet_name=sheet)
        return content.getvalue()

    visitor.open().upload("one.xlsx", book("Spring", "Autumn")).choose("Sheet", "Autumn")
    visitor.upload("two.xlsx", book("North", "South")).choose("Sheet", "South").shows("the sheet “South”")
    visitor.upload("farms.csv", FARMS.replace(b",", b";")).view("Table").view("Upload")
    expect(visitor.page.locator(".cl-error")).to_have_count(0)


def test_a_file_dropped_anywhere_on_a_phones_first_screen_leads_to_names_and_then_the_map(arrive):
    visitor = arrive(viewport={"width": 390, "height": 700}).open()
    files = visitor.page.evaluate_handle(
        """(text) => {
            const files = new DataTransfer();
            files.items.add(new File([text], "farms.csv"));
            return files;
        }""",
        FARMS.decode(),
    )
    visitor.page.wait_for_selector("input[type=file]:enabled", state="attached")
    visitor.page.locator("h1").dispatch_event("drop", {"dataTransfer": files})
    card, plot = (visitor.page.locator(each).first for each in (".cl-card", ".ex-map"))
    expect(plot).to_be_visible()
    assert card.bounding_box()["y"] < plot.bounding_box()["y"]
