import re

from tests.running import CHECKOUT


def test_each_example_of_the_library_runs_by_itself(capsys):
    manual = (CHECKOUT / "docs/library.md").read_text(encoding="utf-8")
    listing, reason, topics = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(listing, {})
    assert {line.split()[0] for line in capsys.readouterr().out.splitlines()} == {"car", "cat"}
    exec(reason, {})
    assert capsys.readouterr().out in ("['car']\n", "['cat']\n")
    exec(topics, {})
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 8 and "glacier 10" in lines
