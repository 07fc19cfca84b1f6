import os

from calib.atomic import written_whole


def test_a_file_is_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "result.json", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((file.read(), path.exists())))
    with written_whole(path) as unfinished:
        unfinished.write_bytes(b"whole")
    assert synced == [(b"whole", False)]
    assert list(tmp_path.iterdir()) == [path]
