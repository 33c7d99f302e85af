from types import SimpleNamespace

from searchui.operations import reserve


def test_the_reserve_is_given_up_on_a_full_disk_and_taken_again(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, held = tmp_path, []
    for megabytes in (100, 2, 0, 0, 2, 100):
        usage = SimpleNamespace(free=megabytes << 20)
        monkeypatch.setattr("shutil.disk_usage", lambda _, usage=usage: usage)
        reserve.adjust_reserve()
        held.append((tmp_path / "reserve").exists())
    assert held == [True, True, False, False, False, True]
