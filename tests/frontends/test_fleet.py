import csv
import os
import signal

import pytest

import deskhand
from deskhand.fleet import each, rows
from deskhand.fleet.journal import Result
from deskhand.model.errors import DeskhandError

from rig import fleet
from rig.desktop import until
from rig.leftovers import leftovers


def read(text, *needed):
    return [
        it.variables for it in rows.parse(text, "t.csv", rows.Wanted(["name", "city"], needed)).rows
    ]


@pytest.mark.parametrize(
    "text",
    [
        'name,city\n007,"a;b,c"\n',
        '\ufeffName ;City\r\n\r\n007;"a;b,c"\r\n;\r\n',
        'sep=;\n"name";"city"\n"007";"a;b,c"',
        'name, city\n007, "a;b,c"\n',
        'Name,Customer export\nDate,2027-01-01\n\nname,city\n007,"a;b,c"\n',
        'Name\nname,city\n007,"a;b,c"\n',
        'Customers\n\nname, city\n007, "a;b,c"\n',
        "Orders\t\n\nname\tcity\n007\ta;b,c\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text, "name") == [{"name": "007", "city": "a;b,c"}]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("name,city\nAda,Paris,France\n", "row 2"),
        ("name,city\nAda,Paris\nTotal: 1\n", "row 3"),
        ('name,city\nAda,"Paris\nBob,Rome\n', "never closed"),
        ("name,Name\nAda,Bob\n", "two columns"),
        ("nom,city\nAda,Paris\n", "names the columns: name"),
        ("Name,Export\nShop,Oslo\n\nname,city\nAda,Oslo\n", "rows 1 and 4"),
        ("name,city\nAda,Oslo\nname,town\nBob,Rome\n", "rows 1 and 3"),
        ("Name,Export\nDate,2027-01-01\n\nwho,city\nAda,Oslo\n", "names the columns: name"),
        ("name,sum\nAda,1.50\nTotal,1.50\n", "row 3: it looks like a row of totals"),
        ("name,mass\n,(kg)\nAda,60\n", "row 2: it looks like a row of units"),
        ("name,city\n", "no row below"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, says):
    with pytest.raises(DeskhandError, match=says):
        read(text, "name")


def test_the_header_may_be_named():
    text = "Name,Export\nShop,Oslo\n\nname,city\nAda,Oslo\n"
    table = rows.parse(text, "t.csv", rows.Wanted(["name"], ["name"], header=4))
    assert ([it.variables for it in table.rows], table.passed) == ([{"name": "Ada"}], [1, 2])


def test_long_output_is_kept_whole(tmp_path):
    table = rows.parse("name\nAda\n", "t.csv", rows.Wanted(["name"], []))
    each._write_results(tmp_path, table, [Result(2, "done", output="x" * 40_000)])
    assert (tmp_path / "row-2-output.txt").read_text() == "x" * 40_000
    assert "row-2-output.txt has all" in (tmp_path / "results.csv").read_text()


def test_no_written_cell_is_a_formula():
    cells = ["=1+1", " @SUM(A1)", "-2+3", "\t=1", "a;=1", "-5", "Ada"]
    written = next(csv.reader([rows.written([cells], ",").decode("utf-8-sig")]))
    assert written == ["'=1+1", "' @SUM(A1)", "'-2+3", "'\t'=1", "a;'=1", "-5", "Ada"]


def test_each_row_gets_a_desktop_and_a_row_that_has_acted_is_not_repeated(headless):
    home = fleet.write_job(headless, [("=Ada", "Count"), ("Bob", "Nowhere")])
    error = headless.fails("not_found", *fleet.RUN, "--parallel", "2")
    assert [(it["status"], it["output"], it["name"]) for it in fleet.results(home)] == [
        ("done", "'=Ada", "'=Ada"),
        ("failed", "", "Bob"),
    ]
    assert (fleet.state(home, "=Ada")["clicks"], fleet.state(home, "Bob")["name"]) == (1, "Bob")
    assert len({it.split()[1] for it in fleet.starts(home)}) == 2
    headless("trace", "report", "row.html", "--from", error["details"]["rows"][1]["trace"])
    assert "<img" in (home / "row.html").read_text()
    fleet.write_job(headless, [("Bob", "Nowhere"), ("=Ada", "Count")])
    assert "0 run now" in headless.fails("not_found", *fleet.RUN)["message"]
    assert len(fleet.starts(home)) == 2
    headless.fails("not_found", *fleet.RUN, "--again", "2")
    assert [it.split()[0] for it in fleet.starts(home)[2:]] == ["Bob"]
    assert not leftovers(headless.env)


def test_a_killed_run_goes_on_without_the_row_that_was_under_way(headless):
    home = fleet.write_job(headless, [("held", "Count"), ("Bob", "Count")])
    run = headless.start(*fleet.RUN)
    assert until(lambda: fleet.starts(home), 90)
    assert "another run" in headless.fails("usage", *fleet.RUN)["message"]
    run.kill()
    run.communicate()
    assert until(lambda: not leftovers(headless.env), 30)
    headless.fails("session_lost", *fleet.RUN)
    assert [it["status"] for it in fleet.results(home)] == ["unknown", "done"]
    traces = [it["trace"] for it in fleet.results(home)]
    assert traces == [*map(str, home.glob("*.results/row-*")), ""]
    assert "trace.jsonl" in os.listdir(traces[0])
    assert [it.split()[0] for it in fleet.starts(home)] == ["held", "Bob"]


@pytest.mark.slow
def test_ctrl_c_lets_the_row_under_way_end_and_starts_no_other(headless):
    home = fleet.write_job(headless, [("held", "Count"), ("Bob", "Count")])
    run = headless.start(*fleet.RUN)
    assert until(lambda: fleet.starts(home), 90)
    run.send_signal(signal.SIGINT)
    (home / "go").touch()
    run.communicate(timeout=90)
    assert [it["status"] for it in fleet.results(home)] == ["done", "waiting"]


def test_a_bad_row_stops_the_run_before_any_row_starts(headless):
    home = fleet.write_job(headless, [("Ada", "Count"), ("Bob", "role=nothing")])
    assert "row 3" in headless.fails("usage", *fleet.RUN)["message"]
    assert not fleet.starts(home)


def test_the_pool_survives_a_worker_that_dies(headless, monkeypatch):
    for name in ("HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, headless.env[name])
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    with deskhand.Pool(1) as pool:
        dead, failed = pool.submit(fleet.die), pool.submit(fleet.click_nothing)
        assert list(pool.map(fleet.windows_of, ["a"])) == [("a", [])]
    assert dead.exception().delivered == "unknown"
    assert isinstance(failed.exception(), deskhand.errors.Usage)
    assert until(lambda: not leftovers(headless.env), 30)
