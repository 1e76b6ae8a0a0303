from importlib import import_module

import pytest

from data.dataset import Dataset, Preparation, open_dataset
from data.sources import ExampleSource


@pytest.mark.parametrize("name", ["catalog", "course", "homework", "lessons", "links", "settings"])
def test_a_released_path_gives_the_module_in_lab(name):
    assert import_module(f"data.{name}") is import_module(f"lab.{name}")


def test_a_released_path_takes_every_form_of_import():
    import data.course
    from data.links import Snapshot

    from data import links

    assert links.from_token(links.to_token(Snapshot())).course == data.course.Course()


def test_a_dataset_is_built_from_its_six_released_fields():
    full = open_dataset(ExampleSource("six"), Preparation())
    built = Dataset(full.source, full.preparation, full.table, full.prepared, full.view, full.key)
    assert built.as_read is full.table
