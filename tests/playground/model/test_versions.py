import pytest

from playground.model.versions import NewerVersion, UnknownVersion, migrate

MIGRATIONS = [lambda data: data | {"steps": "to 2"}, lambda data: data | {"steps": data["steps"] + ", to 3"}]


@pytest.mark.parametrize(("version", "steps"), [(1, "to 2, to 3"), (2, "own, to 3"), (3, "own")])
def test_data_goes_through_each_later_migration_in_turn(version, steps):
    assert migrate({"version": version, "steps": "own"}, MIGRATIONS) == {"version": 3, "steps": steps}


@pytest.mark.parametrize(("version", "error"), [(4, NewerVersion), *((v, UnknownVersion) for v in (0, "1", None))])
def test_any_other_version_is_refused(version, error):
    with pytest.raises(error):
        migrate({"version": version}, MIGRATIONS)
