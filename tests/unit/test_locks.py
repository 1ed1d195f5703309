import time
from concurrent.futures import ThreadPoolExecutor

from deskhand.backends import processes


def test_a_lock_whose_file_is_removed_still_has_one_holder(tmp_path):
    inside = []

    def hold(number):
        with processes.locked(tmp_path / "a.lock"):
            inside.append(number)
            time.sleep(0)
            alone = inside == [number]
            inside.remove(number)
        return alone

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(hold, range(2000)))
    assert list(tmp_path.iterdir()) == []
