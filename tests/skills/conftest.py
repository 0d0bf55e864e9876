import pytest

from tests.support.example_shop import ExampleShop
from tests.support.skills import WITH_MODEL


@pytest.fixture
def example_shop(project):
    """Its skills are on, in a project with a chat model and no content."""
    project.update(**WITH_MODEL)
    with ExampleShop(project) as shop:
        shop.skills = shop.add_skills()
        yield shop
