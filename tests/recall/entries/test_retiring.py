import pytest

from recall import MemError, Memory


@pytest.fixture(params=["logs", "files"])
def memory(project, request):
    memory = Memory(project.root)
    memory.init(layout=request.param)
    return memory


def test_an_entry_is_retired_brought_back_and_retired_again(project, memory):
    entry = project.remember("Keep sessions in Redis")
    for _ in range(2):
        assert [done.id for done in memory.retire(entry, reason="We moved to Postgres").entries] == [entry]
        assert project.standing("sessions") == {entry: "retired"}
        assert "We moved to Postgres" in memory.show(entry).withheld.remedy
        assert entry not in memory.brief().text
        memory.retire(entry, undo=True)
        assert project.standing("sessions") == {entry: "unverified"}
    assert project.titles("postgres retired undid supersedes") == []


def test_the_reason_and_the_successor_show_in_either_ranking(project, memory):
    old, new = project.remember("Keep sessions in Redis"), project.remember("Use Postgres")
    memory.retire(old, reason="Too <!-- costly\n### to run", replaced_by="Use Postgres")
    remedy = f"mem show {new} (it was retired in favour of that entry: Too <!-- costly ### to run)"
    assert project.recall("redis", ranking="evidence").withheld[0].remedy == remedy
    found = project.recall("redis")
    assert (found.results[0].standing, found.results[0].superseded_by) == ("retired", [new])
    assert any(remedy in warning for warning in found.warnings)


def test_the_same_retirement_is_written_once_and_a_new_reason_replaces_the_old(project, memory):
    entry = project.remember("Keep sessions in Redis")
    memory.retire(entry, reason="First")
    assert memory.retire([entry, entry], reason="First").entries == []
    memory.retire(entry, reason="Second")
    assert "(it was retired: Second)" in memory.show(entry).withheld.remedy
    memory.retire(entry, undo=True)
    assert memory.show(entry).withheld is None


@pytest.mark.parametrize("reason", ["", "Its own reason"])
def test_retiring_leaves_alone_the_note_of_an_absent_entry_with_the_same_body(project, memory, reason):
    absent = "### Deploy on Fridays\nAsk first.\n"
    project.write(".agents/memory/absent.md", absent)
    project.write(".agents/memory/present.md", "### Drop a table\nAsk first.\n")
    memory.retire("Deploy on Fridays", reason="Too risky")
    (project.root / ".agents/memory/absent.md").unlink()
    memory.retire("Drop a table", reason=reason)
    project.write(".agents/memory/absent.md", absent)
    assert list(project.standing("ask first").values()) == ["retired", "retired"]
    assert "Too risky" in memory.show("Deploy on Fridays").withheld.remedy


def test_an_entry_shows_its_own_reason_beside_that_of_an_absent_entry_with_the_same_body(project, memory):
    project.write(".agents/memory/absent.md", "### Deploy on Fridays\nAsk first.\n<!-- mem:id ffffffffffff -->\n")
    project.write(".agents/memory/present.md", "### Drop a table\nAsk first.\n")
    memory.retire("Drop a table", reason="Its own reason")
    memory.retire("Deploy on Fridays", reason="Too risky")
    (project.root / ".agents/memory/absent.md").unlink()
    assert "Its own reason" in memory.show("Drop a table").withheld.remedy


def test_an_entry_of_a_source_and_a_global_one_are_retired_too(project, memory):
    text = "### Deploy on Fridays\n\nIt is quiet then.\n"
    project.write("docs/lessons.md", text)
    memory.sources.add("docs")
    everywhere = memory.add_entry("lesson", "Deploy by hand", to_brain=True).written.id
    memory.retire(["Deploy on Fridays", everywhere])
    assert list(project.standing("deploy", scope="portfolio").values()) == ["retired", "retired"]
    assert project.read("docs/lessons.md") == text
    memory.retire(everywhere, undo=True)
    assert project.standing("hand", scope="portfolio") == {everywhere: "unverified"}


def test_a_refusal_retires_nothing(project, memory):
    entry, gone = project.remember("Keep sessions in Redis"), project.remember("Use files")
    memory.retire(gone)
    for entries, options, cause in [
        ([entry, "nothing"], {}, "No entry has"),
        (entry, {"replaced_by": entry}, "in favour of itself"),
        (entry, {"replaced_by": gone}, "itself superseded or retired"),
        (entry, {"undo": True}, "was not retired"),
        (entry, {"reason": "long " * 200}, "up to 500"),
    ]:
        with pytest.raises(MemError, match=cause):
            memory.retire(entries, **options)
    assert project.standing("redis") == {entry: "unverified"}


def test_remember_names_a_rewording_and_a_contradiction_but_nothing_withheld(project, memory):
    retries = project.remember("Webhook retries need jitter", "Without it, all senders hit the server at once.")
    redis = project.remember("Keep sessions in Redis", "Logins were lost on every deploy.")
    project.remember("Round totals", "Floats drift on every sum.")

    def similar(title, body):
        return [other.id for other in memory.add_entry("lesson", title, body=body).similar]

    assert similar("Add random jitter when retrying a webhook", "Otherwise clients stampede.") == [retries]
    memory.retire(retries)
    assert retries not in similar("Webhook retries need more jitter", "")
    assert similar("Never store sessions in Redis", "Eviction signs people out under load.") == [redis]
    assert similar("Fonts load late", "Preload them on every page.") == []
