"""What the browser's widgets repeat while a restarted server takes the tab's work back."""

import pytest

from lab.catalog import DATA_VIEW
from tests.ui.test_way_in import start
from ui.panels import components
from ui.session.tokens import tokens_of


@pytest.mark.parametrize("late_hellos", [0, 1])
def test_values_from_before_a_restart_do_not_pass_for_changes(monkeypatch, late_hellos):
    app = start()
    lab = app.session_state.lab
    kept = tokens_of(lab.state.having(DATA_VIEW.to("draw"))).kept

    def send(view, session, **event):
        monkeypatch.setattr(components, "outbox", lambda: {"session": session, "events": [event]})
        app.button_group(key="dataset_control_data_view").set_value(view).run()
        assert not app.exception
        return lab[DATA_VIEW]

    for _ in range(late_hellos):
        assert send("draw", "ended", id=9, type="hello") == "examples"
    assert send("draw", lab.connection.session, id=1, type="recover", goesOn=True, **kept) == "draw"
    # By now the browser has shown the new session's first run, and nothing since.
    assert send("examples", lab.connection.session, id=2, type="hello") == "draw"
    assert send("table", lab.connection.session, id=3, type="hello") == "table"
