"""Visitors act at random, and each tab must hold what a simple model of it holds. WALKS=n takes more."""

import os
import random
from contextlib import ExitStack
from dataclasses import dataclass, replace

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serve
from tests.browser.driver import Visitor, shops

WALKS = range(int(os.environ.get("WALKS", 1)))


@dataclass(frozen=True)
class Data:
    name: str
    rows: int
    first: str | None = None
    """Its first cell, where the model knows it."""
    private: bool = False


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
        self.chance, self.uploaded = chance, None
        self.begin_in(visitor.open_state("dataset", "six"), Work())

    def begin_in(self, visitor, work, page="Data"):
        self.visitor, self.entries, self.place, self.session = (
            visitor,
            [(Step(work, None, 0, page), page)],
            0,
            0,
        )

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

    def upload(self, again=None):
        self.look_at("Upload")
        rows, first = self.uploaded = again or (
            self.chance.randrange(5, 9),
            f"{self.chance.randrange(100, 999)}.5",
        )
        lines = ["a,b", f"{first},2.5", *(f"{row**3}.5,{row % 3}.{row}" for row in range(1, rows))]
        self.visitor.drop("class.csv", "\n".join(lines).encode())
        self.change(self.step.work.using(Data("class.csv", rows, first, private=True)), "Segments")

    def edit(self):
        if self.step.work.data.name == "Your drawing" and self.step.work.data.private:
            return  # Its grid would round the value.
        self.look_at("Table")
        data, first = self.step.work.data, f"{self.chance.randrange(1, 9)}.{self.chance.randrange(11, 99, 2)}"
        self.visitor.set_first_cell(first)
        name = data.name if data.name == "Your drawing" else data.name.removesuffix(" (edited)") + " (edited)"
        self.change(self.step.work.using(Data(name, data.rows, first, data.private)))

    def stroke(self):
        self.look_at("Draw")
        x, y, mouse = self.chance.uniform(300, 500), 450, self.visitor.page.mouse
        self.visitor.page.wait_for_selector(".cl-pad")
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + 60, y + 30)
        mouse.up()
        drawn, drawing = self.visitor.idle().drawn, self.step.work.drawing
        assert drawn > drawing.rows
        self.change(self.step.work.using(replace(drawing, rows=drawn)))

    def into_the_pad(self):
        if (data := self.step.work.data).name.startswith("class"):
            self.look_at("Draw")
            self.visitor.press("the current data")
            self.change(self.step.work.using(Data("Your drawing", data.rows, private=True)))

    def close(self):
        """A new tab takes its place, and uploads the same file."""
        closed = self.visitor
        self.begin_in(Visitor(closed.page.context, closed.url).open_state("dataset", "six"), Work())
        closed.page.close()
        self.upload(self.uploaded)

    def duplicate(self, original):
        self.visitor.page.close()
        self.begin_in(original.visitor.duplicate(), original.step.work, original.step.page)

    def forget(self):
        """After a reload, no entry of the history brings private rows back."""
        if not self.step.work.file:
            return
        self.look_at("Upload")
        self.visitor.forget_it().page.reload()
        for place in reversed(range(max(self.place - 5, 0), self.place + 1)):
            header = self.visitor.settled().page.locator(".st-key-header")
            data = self.entries[place][0].work.data
            if data.private:
                expect(header).not_to_contain_text(f"{data.name}: {data.rows} row")
            if place:
                self.visitor.page.go_back()
        self.close()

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


@pytest.mark.parametrize("seed", WALKS)
def test_each_tab_holds_what_its_model_holds(arrive, seed):
    chance = random.Random(seed)
    moves = ["upload", "edit", "stroke", "my_file", "undo", "back", "reload"] * 2
    moves += ["into_the_pad", "into_the_pad", "close", "duplicate", "forget", "forget"]
    chance.shuffle(moves)
    moves.insert(0, "upload")
    moves.insert(chance.randrange(len(moves) // 2, len(moves)), "restart")
    with ExitStack() as running:
        server = running.enter_context(serve())
        first = arrive(server.url)
        tabs = [Tab(visitor, chance) for visitor in (first, Visitor(first.page.context, server.url))]
        for move in [*moves, "reload", "reload"]:
            tabs = tabs[::-1] if move == "reload" or chance.random() < 0.4 else tabs
            print(move, tabs[0].step.work)
            if move == "restart":
                running.close()
                for tab in tabs:
                    tab.visitor.shows("Your work is kept in this browser")
                running.enter_context(serve(port=server.port))
                for tab in tabs:
                    tab.visitor.reconnected()
                    tab.begin_anew()
            elif move == "duplicate":
                tabs[1].duplicate(tabs[0])
            else:
                getattr(tabs[0], move)()
            for tab in tabs:
                tab.check()
        for tab in tabs:
            tab.visitor.page.close()
    first.errors.clear()  # The browser reports each failed attempt to reconnect.


class Analyst:
    """Steers the segments of one table. Every way back must show just what was seen then."""

    STEPS = ("split", "merge", "rename", "colour", "axis", "select", "make", "more_like", "only")
    RETURNS = ("undo", "back", "reload", "other_page", "bad_file", "duplicate", "link")

    def __init__(self, visitor, chance):
        self.visitor, self.chance = visitor, chance
        self.seen = visitor.open().drop("shops.csv", shops()).segments()
        self.undoable, self.entries = [], []

    def take(self, move):
        if move in ("make", "more_like", "only") and not self.seen["chips"]:
            self.take("select")
        getattr(self, move)()
        now = self.visitor.segments()
        if move in self.RETURNS:
            assert now == self.seen
        elif now != self.seen:
            self.undoable.append(self.seen)
            self.entries.append(self.seen)
            self.seen = now

    def any_card(self):
        return self.visitor.page.locator("[class*=st-key-segment_card_]").nth(
            self.chance.randrange(len(self.seen["names"]))
        )

    def split(self):
        self.any_card().get_by_role("button", name="Split").click()

    def merge(self):
        if len(self.seen["names"]) > 2:
            self.any_card().get_by_role("button", name="Merge").click()
            self.visitor.page.locator(".st-key-merge_menu").get_by_role("button").first.click()

    def rename(self):
        self.visitor.type("Name of segment 1", f"Mine {self.chance.randrange(1000)}")

    def colour(self):
        self.visitor.colour_by(self.chance.choice(["staff", "town", "floor"]))

    def axis(self):
        self.visitor.page.get_by_label("Across", exact=True).select_option("salary")

    def select(self):
        if self.seen["chips"]:
            return self.visitor.page.locator(".ex-chip").first.get_by_role("button").last.click()
        self.any_card().get_by_role("button").first.click()

    def make(self):
        self.visitor.press("Make a segment")

    def more_like(self):
        self.visitor.press("More like these")

    def only(self):
        if len(self.seen["names"]) > 2:
            self.visitor.press("Leave these out")

    def undo(self):
        if self.undoable:
            self.visitor.press("Undo (Ctrl+Z)")
            self.entries.append(self.seen)
            self.seen = self.undoable.pop()

    def back(self):
        if self.entries:
            self.visitor.page.go_back()
            self.seen, self.undoable = self.entries.pop(), []

    def reload(self):
        self.visitor.page.reload()
        self.undoable = []

    def other_page(self):
        self.visitor.go("k-means").go("Segments")
        self.undoable, self.entries = [], []

    def bad_file(self):
        self.visitor.press("Change data").drop("bad.csv", b"id\n1\n").shows(
            "The previous data is still in use"
        )
        self.visitor.key("Escape")
        self.undoable, self.entries = [], []

    def duplicate(self):
        self.move_to(self.visitor.duplicate())

    def link(self):
        link = self.visitor.share(with_rows=True)
        self.move_to(Visitor(self.visitor.page.context, self.visitor.url).open(link))

    def move_to(self, visitor):
        self.visitor.page.close()
        self.visitor, self.undoable, self.entries = visitor, [], []


@pytest.mark.parametrize("seed", WALKS)
def test_steered_segments_and_the_explorer_come_back_by_every_way(arrive, seed):
    chance = random.Random(seed)
    analyst = Analyst(arrive(), chance)
    moves = [*Analyst.STEPS, *Analyst.RETURNS, "undo", "back", "reload"]
    chance.shuffle(moves)
    for move in [*moves, "link"]:
        print(move, analyst.seen)
        analyst.take(move)
