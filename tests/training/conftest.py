from types import SimpleNamespace

import pytest

from tests.training.toy import train_arguments, write_toy_data


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "data"
    settings = write_toy_data(folder)

    def arguments(recipe, out, *more):
        return train_arguments(recipe, folder, out, [*settings, *more])

    return SimpleNamespace(folder=folder, settings=settings, arguments=arguments)
