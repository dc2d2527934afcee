import random
from concurrent.futures import ThreadPoolExecutor

from bench.runtime.shelf import Shelf


def test_many_additions_leave_few_files_and_lose_nothing(tmp_path):
    shelf = Shelf(tmp_path / "a ?é#%41")
    assert shelf.read(["0"]) == {}
    for number in range(100):
        shelf.add({f'"{number}\\': [number]})
    assert len(list(shelf.folder.iterdir())) <= 7
    assert shelf.read(f'"{n}\\' for n in range(120)) == {f'"{n}\\': [n] for n in range(100)}


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: Shelf(tmp_path).add({str(n): n}), range(80)))
    assert Shelf(tmp_path).read(map(str, range(80))) == {str(n): n for n in range(80)}


def test_damage_loses_values_but_never_changes_one(tmp_path):
    values = {f"key{n}": n * 1.5 for n in range(300)}
    draws = random.Random(0)
    for attempt in range(60):
        shelf = Shelf(tmp_path / str(attempt))
        shelf.add(values)
        [file] = shelf.folder.iterdir()
        data, start = bytearray(file.read_bytes()), draws.randrange(file.stat().st_size)
        data[start : start + 40] = draws.randbytes(40)
        file.write_bytes(data[:start] if attempt % 5 == 0 else data)
        found = shelf.read(values)
        assert found.items() <= values.items()
        shelf.add({key: value for key, value in values.items() if key not in found})
        assert shelf.read(values) == values
