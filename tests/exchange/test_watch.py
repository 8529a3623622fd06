from tbreader.exchange.watch import FolderWatch


def test_only_new_and_whole_films_are_picked_up(png, tmp_path):
    now, content = [0], png.read_bytes()

    def after(seconds):
        now[0] += seconds
        return [path.name for path in watch.poll()]

    (tmp_path / "old.png").write_bytes(content)
    watch = FolderWatch(tmp_path, lambda: now[0])
    assert after(0) == []
    (tmp_path / "new.png").write_bytes(content[:5000])
    (tmp_path / "bad.png").write_bytes(content[:5000])
    assert after(1) == after(10) == []
    (tmp_path / "new.png").write_bytes(content)
    assert [after(1), after(2), after(2), after(60)] == [[], ["new.png"], [], ["bad.png"]]
