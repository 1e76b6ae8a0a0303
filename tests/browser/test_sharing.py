ROWS = b"secret,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n"


def test_uploaded_rows_travel_only_by_consent_or_in_a_saved_file(visitor):
    visitor.open().upload("mine.csv", ROWS).go("k-means").key("End")
    ending = visitor.caption
    assert "s=" not in visitor.page.url
    visitor.press("Share")
    dialog = visitor.page.get_by_role("dialog")
    saved = visitor.download("Save as a file")
    assert dialog.locator("code").count() == 0
    dialog.get_by_text("Put my rows in the link").click()

    link = dialog.locator("code").inner_text()
    visitor.forget().open().shows("Blobs: 400 rows")
    visitor.upload("kmeans.clusterlab", saved).says(ending)
    visitor.forget().open(link).says(ending)


def test_a_broken_link_gets_a_message_and_a_working_app(visitor):
    link = visitor.open_state("softmax", "moons", 0.25, k=2).share()
    visitor.open(link).says("At τ = 0.25")
    visitor.open(link[:-9]).shows("incomplete or has been altered")
    visitor.says("At τ =")
