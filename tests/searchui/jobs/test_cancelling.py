"""What staff are told after they cancel the work that follows a load."""

import pytest

from searchui.errors import UserError
from searchui.jobs import lease, queue
from tests.corpus import records, write_jsonl


def test_a_cancel_during_the_tree_blames_neither_the_files_nor_their_number(
    docs, client, staff, tmp_path
):
    def cancel_in_the_tree(stage, *_):
        if stage == "Reading terms":
            raise lease.Cancelled

    client.force_login(staff)
    few, many = (write_jsonl(tmp_path / f"{n}.jsonl", records()[:n]) for n in (2, 240))
    queue.run_now(docs, "load", paths=[str(few)])
    assert "too small" in client.get("/c/docs/terms/").text
    with pytest.raises(UserError, match="cancelled"):
        queue.run_now(docs, "load", cancel_in_the_tree, paths=[str(many)], topics=False)
    queue.run_next()

    report = client.get(f"/c/docs/manage/jobs/{docs.jobs.get(state='cancelled').pk}/").text
    assert "All the documents are loaded" in report and "files again" not in report
    assert "has not been built yet" in client.get("/c/docs/terms/").text
