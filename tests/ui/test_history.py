"""The history of states, and the server's side of the outbox."""

from dataclasses import replace

from data.dataset import Preparation
from data.sources import Upload
from lab.settings import K
from ui.session import history as module
from ui.session.events import unheard
from ui.session.history import History
from ui.session.state import State


def through(*ks):
    history = History(State().having(K.to(ks[0])))
    for k in ks[1:]:
        history.push(State().having(K.to(k)))
    return history


def test_undo_and_redo_retrace_the_steps():
    history = through(2, 3, 4)
    assert history.later is None
    history.move_to(history.earlier)
    assert [history[step][K] for step in (history.earlier, history.now, history.later)] == [2, 3, 4]
    history.move_to(history.earlier)
    assert history.earlier is None


def test_back_reaches_a_branch_that_redo_has_left_and_redo_then_follows_it():
    history = through(2, 3)
    left = history.now
    history.move_to(history.earlier)
    history.push(State().having(K.to(9)))
    history.move_to(history.earlier)
    assert history[history.later][K] == 9
    history.move_to(left)
    history.move_to(history.earlier)
    assert history[history.later][K] == 3


def test_an_amendment_is_no_step():
    history = through(2, 3)
    history.amend(State().having(K.to(7)))
    assert [history[history.earlier][K], history[history.now][K]] == [2, 7]


def test_the_oldest_steps_go_first(monkeypatch):
    monkeypatch.setattr(module, "MOST_STEPS", 3)
    history = through(1, 2, 3, 4, 5)
    assert [step for step in range(5) if step in history] == [2, 3, 4]
    history.move_to(2)
    assert history.earlier is None


def test_a_file_counts_once_and_the_one_that_it_replaced_always_stays(monkeypatch):
    monkeypatch.setattr(module, "MOST_BYTES", 150)
    first, second = (State().using(Upload(letter * 100, "a.csv"), Preparation()) for letter in (b"a", b"b"))
    history = History(first)
    history.push(replace(first, page="kmeans").attaching("new_rows", Upload(b"c" * 20, "c.csv")))
    assert history.held_bytes == 120
    history.push(second)
    assert 0 not in history
    assert history[history.earlier].source == first.source


def test_only_this_sessions_new_events_are_heard():
    outbox = {"session": "now", "events": [{"id": 4, "type": "undo"}, {"id": 5, "type": "redo"}]}
    assert [(number, event.type) for number, event in unheard(outbox, "now", 4)] == [(5, "redo")]
    assert unheard(outbox, "later", 0) == unheard(None, "now", 0) == []
