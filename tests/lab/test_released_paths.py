from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["catalog", "course", "homework", "lessons", "links", "settings"])
def test_a_released_path_gives_the_module_in_lab(name):
    assert import_module(f"data.{name}") is import_module(f"lab.{name}")


def test_a_released_path_takes_every_form_of_import():
    import data.course
    from data.links import Snapshot

    from data import links

    assert links.from_token(links.to_token(Snapshot())).course == data.course.Course()
