"""Two tabs act at random, and each must hold what a simple model of it holds. WALKS=n takes more walks."""

import os
import random
from contextlib import ExitStack
from dataclasses import dataclass, replace

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serve
from tests.browser.driver import Visitor


@dataclass(frozen=True)
class Data:
    name: str
    rows: int
    first: str | None = None
    """Its first cell, where the model knows it."""


@dataclass(frozen=True)
class Work:
    view: str = "Examples"
    data: Data = Data("Six points", 6)
    file: Data | None = None
    drawing: Data = Data("Your drawing", 0)

    def using(self, data):
        if data.name == "Your drawing":
            return replace(self, data=data, drawing=data)
        is_mine = self.file and self.file.name.startswith("class")
        is_file = data.name.startswith("class") or (data.name.endswith("(edited)") and not is_mine)
        return replace(self, data=data, file=data if is_file else self.file)


@dataclass
class Step:
    work: Work
    before: "Step | None"
    session: int
    page: str = "Data"
    """Where it was last shown, which is where Undo finds it."""


class Tab:
    def __init__(self, visitor, chance):
        self.visitor, self.chance = visitor.open_state("dataset", "six"), chance
        self.entries, self.place, self.session = [(Step(Work(), None, 0), "Data")], 0, 0

    @property
    def step(self):
        return self.entries[self.place][0]

    def enter(self, step):
        self.place += 1
        self.entries[self.place :] = [(step, step.page)]

    def change(self, work, page="Data"):
        if work != self.step.work:
            self.enter(Step(work, self.step, self.session, page))

    def look_at(self, view):
        if self.step.page != "Data":
            self.visitor.go("Data")
            self.step.page = "Data"
            self.enter(self.step)
        if view != self.step.work.view:
            self.visitor.view(view)
            self.change(replace(self.step.work, view=view))
            self.check()

    def upload(self):
        self.look_at("Upload")
        rows, first = self.chance.randrange(5, 9), f"{self.chance.randrange(100, 999)}.5"
        lines = ["a,b", f"{first},2.5", *(f"{row**3}.5,{row % 3}.1" for row in range(1, rows))]
        self.visitor.drop("class.csv", "\n".join(lines).encode())
        self.change(self.step.work.using(Data("class.csv", rows, first)), "Segments")

    def edit(self):
        self.look_at("Table")
        data, first = self.step.work.data, f"{self.chance.randrange(1, 9)}.{self.chance.randrange(11, 99, 2)}"
        self.visitor.set_first_cell(first)
        name = data.name if data.name == "Your drawing" else data.name.removesuffix(" (edited)") + " (edited)"
        self.change(self.step.work.using(Data(name, data.rows, first)))

    def stroke(self):
        self.look_at("Draw")
        self.visitor.drag([(self.chance.uniform(4, 8), 4), (9, 6)], "pad")
        drawn, drawing = self.visitor.idle().drawn, self.step.work.drawing
        assert drawn > drawing.rows
        self.change(self.step.work.using(replace(drawing, rows=drawn)))

    def my_file(self):
        if (work := self.step.work).file not in (None, work.data):
            self.look_at("Upload")
            self.visitor.press("Back to my file")
            self.change(self.step.work.using(work.file))

    def undo(self):
        if self.step.before:
            self.visitor.press("Undo (Ctrl+Z)")
            self.enter(self.step.before)

    def back(self):
        if not self.place:
            return
        self.visitor.page.go_back()
        left, self.place = self.step, self.place - 1
        step, page = self.entries[self.place]
        if step.session != self.session:  # Its data and settings return, and what is set aside stays.
            work = replace(left.work.using(step.work.data), view=step.work.view)
            step = left if work == left.work else Step(work, left, self.session)
        step.page, self.entries[self.place] = page, (step, page)

    def reload(self):
        self.visitor.page.reload()
        self.begin_anew()

    def begin_anew(self):
        self.session += 1
        self.entries[self.place] = Step(self.step.work, None, self.session, self.step.page), self.step.page

    def check(self):
        work, page = self.step.work, self.visitor.settled().page
        expect(page.locator(".st-key-header")).to_contain_text(f"{work.data.name}: {work.data.rows} row")
        if self.step.page != "Data":
            return expect(page.locator("h1")).to_have_text("Segments")
        expect(page.get_by_role("radio", name=work.view, exact=True)).to_be_checked()
        if work.view == "Draw":
            assert self.visitor.drawn == work.drawing.rows
        if work.view == "Table" and work.data.first:
            expect(page.get_by_test_id("glide-cell-2-0")).to_have_text(work.data.first)
        if work.view == "Upload":
            is_shelved = work.file not in (None, work.data)
            expect(page.get_by_role("button", name="Back to my file")).to_have_count(int(is_shelved))
            expect(page.get_by_text("This browser keeps a copy")).to_have_count(int(work.file is not None))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_each_tab_holds_what_its_model_holds(arrive, seed):
    chance = random.Random(seed)
    moves = ["upload", "edit", "stroke", "my_file", "undo", "back", "reload"] * 3
    chance.shuffle(moves)
    moves.insert(0, "upload")
    moves.insert(chance.randrange(len(moves) // 2, len(moves)), "restart")
    with ExitStack() as running:
        server = running.enter_context(serve())
        first = arrive(server.url)
        tabs = [Tab(visitor, chance) for visitor in (first, Visitor(first.page.context, server.url))]
        for move in [*moves, "reload", "reload"]:
            tabs = tabs[::-1] if move == "reload" or chance.random() < 0.4 else tabs
            print(move, tabs[0].visitor is first, tabs[0].step.work)
            if move == "restart":
                running.close()
                for tab in tabs:
                    tab.visitor.shows("Your work is kept in this browser")
                running.enter_context(serve(port=server.port))
                for tab in tabs:
                    tab.visitor.reconnected()
                    tab.begin_anew()
            else:
                getattr(tabs[0], move)()
            for tab in tabs:
                tab.check()
        for tab in tabs:
            tab.visitor.page.close()
    first.errors.clear()  # The browser reports each failed attempt to reconnect.
