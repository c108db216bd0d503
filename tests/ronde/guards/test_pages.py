import pytest

pytestmark = pytest.mark.django_db


def test_every_kind_of_page_has_an_address_that_works(world):
    clients = {role: world.client(role) for role in {role for _name, _address, role in world.pages()}}
    statuses = {name: clients[role].get(address).status_code for name, address, role in world.pages()}
    assert {name: status for name, status in statuses.items() if status != 200} == {}
