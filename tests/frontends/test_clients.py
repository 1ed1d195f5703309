import shutil
import subprocess
from pathlib import Path

from rig.leftovers import leftovers

ROOT = Path(__file__).parents[2]

FAILURES = """
import assert from "node:assert/strict";
import { Desktop } from "deskhand";

const missing = Desktop.open({ program: "./none" });
await assert.rejects(missing, { code: "session_lost", delivered: "no" });
await assert.rejects(Desktop.open(), { code: "no_desktop" });
const desktop = await Desktop.open({ session: "pretend" });
// @ts-expect-error
await assert.rejects(desktop.call("click", { targt: "Add" }), { code: "usage" });
const signal = AbortSignal.timeout(100);
await assert.rejects(desktop.call("wait", { target: "1h" }, { signal }), /cancelled/);
const titles: string[] = (await desktop.call("windows")).windows.map((it) => it.title);
assert.deepEqual(titles, ["To do"]);
const [, , read] = await Promise.all([
  desktop.call("expect", { target: "role=listitem name=milk", window: "To do" }),
  desktop.call("fill", { target: "New task", text: "milk", window: "To do", timeout: 50 }),
  desktop.call("get", { what: "value", target: "New task", window: "To do" }),
  desktop.call("click", { target: "Add", window: "To do" }),
]);
assert.equal(read.value, "milk");
await desktop.close();
await assert.rejects(desktop.call("status"), { code: "session_lost" });
"""


def run(*argv, cwd, env=None):
    done = subprocess.run(argv, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_typescript_package_installs_and_its_example_saves_a_note(
    headless, tmp_path, monkeypatch
):
    monkeypatch.setenv("DESKHAND", headless.program)
    built = shutil.ignore_patterns("node_modules", "dist", "commands.ts")
    source = shutil.copytree(ROOT / "clients/typescript", tmp_path / "source", ignore=built)
    home, quiet = Path(headless.env["HOME"]), ("--no-audit", "--no-fund", "--no-update-notifier")
    run("npm", "ci", *quiet, cwd=source)
    run("npm", "pack", *quiet, cwd=source)
    (home / "package.json").write_text("{}")
    run("npm", "install", "--offline", *quiet, *source.glob("*.tgz"), cwd=home)
    assert [it.name for it in (home / "node_modules").glob("[!.]*")] == ["deskhand"]

    shutil.copy(ROOT / "examples/typescript/note.mts", home)
    (home / "failures.mts").write_text(FAILURES)
    tsc = (source / "node_modules/.bin/tsc", "--strict", "--skipLibCheck", "--module", "nodenext")
    types = ("--typeRoots", source / "node_modules/@types", "--types", "node")
    run(*tsc, *types, "note.mts", "failures.mts", cwd=home)
    env = headless.env | {"DESKHAND": headless.program}
    run("node", "note.mjs", cwd=home, env=env)
    assert (home / "note.txt").read_text() == "héllo from TypeScript"
    headless("session", "open", "pretend", "--backend", "mock")
    run("node", "failures.mjs", cwd=home, env=env)
    assert leftovers(env) == []


def test_the_c_library_saves_a_note_under_address_sanitizer(headless):
    home, source = Path(headless.env["HOME"]), ROOT / "clients/c"
    cc = ("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-g", "-fsanitize=address,undefined")
    run(*cc, "-shared", "-fPIC", source / "deskhand.c", "-o", "libdeskhand.so", cwd=home)
    # Older sanitizers crash now and then in a program that is loaded at a random address.
    run(*cc, "-no-pie", source / "test.c", "-L.", "-ldeskhand", "-o", "test", cwd=home)
    own = {"LD_LIBRARY_PATH": str(home), "UBSAN_OPTIONS": "halt_on_error=1"}
    run("./test", cwd=home, env=headless.env | own | {"DESKHAND": headless.program})
    assert (home / "note.txt").read_text() == "héllo\nfrom C"
    assert leftovers(headless.env) == []
