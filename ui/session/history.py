"""The states that a visitor has been through, for Undo and Redo and for the browser's Back and Forward."""

from dataclasses import dataclass

from .state import State

MOST_STEPS = 100
MOST_BYTES = 110 * 2**20
"""Of uploads: room for the largest file and the one that it replaced."""


@dataclass
class _Step:
    state: State
    before: int | None
    after: int | None = None


class History:
    """A tree and not a stack, since Back can reach a state that Redo no longer leads to."""

    def __init__(self, first: State) -> None:
        self._steps = {0: _Step(first, None)}
        self.now = 0

    def __getitem__(self, number: int) -> State:
        return self._steps[number].state

    def __contains__(self, number: object) -> bool:
        return number in self._steps

    @property
    def earlier(self) -> int | None:
        number = self._steps[self.now].before
        return number if number in self else None

    @property
    def later(self) -> int | None:
        number = self._steps[self.now].after
        return number if number in self else None

    def amend(self, state: State) -> None:
        self._steps[self.now].state = state

    def push(self, state: State) -> None:
        number = max(self._steps) + 1
        self._steps[number] = _Step(state, self.now)
        self.move_to(number)
        while len(self._steps) > 2 and (len(self._steps) > MOST_STEPS or self.held_bytes > MOST_BYTES):
            del self._steps[min(self._steps.keys() - {number, self.earlier})]

    def move_to(self, number: int) -> None:
        self.now = number
        if (earlier := self.earlier) is not None:
            self._steps[earlier].after = number

    @property
    def held_bytes(self) -> int:
        states = [step.state for step in self._steps.values()]
        contents = [upload.content for state in states for upload in state.uploads]
        contents += [state.refused.upload.content for state in states if state.refused]
        return sum({id(content): len(content) for content in contents}.values())
