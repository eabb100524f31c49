import subprocess

from checkouts import pinned_projects, unpack
from ecosystem import changed_findings, changed_statuses


def diagnostic(line, targets, noted=()):
    notes = [{"path": "k.cpp", "line": each} for each in noted]
    return {"path": "k.cpp", "line": line, "rule": "r", "targets": targets, "message": "m", "notes": notes}


def test_a_finding_is_lost_on_one_target_unless_a_note_keeps_its_place():
    before = {"diagnostics": [diagnostic(1, ["a", "b"]), diagnostic(5, ["a"])]}
    after = {"diagnostics": [diagnostic(1, ["a"]), diagnostic(9, ["a"], noted=[5])]}
    changes = [(change, finding.line, finding.target) for change, finding, _ in changed_findings(before, after)]
    assert changes == [("lost", 1, "b"), ("moved", 5, "a"), ("gained", 9, "a")]


def test_a_kernel_that_is_no_longer_found_shows():
    kernel = {"path": "k.cpp", "line": 1, "column": 1, "targets": {"a": {"status": "runs"}}}
    assert changed_statuses({"kernels": [kernel]}, {"kernels": []}) == {("runs", "absent"): 1}


def test_every_project_is_pinned_to_a_whole_commit():
    assert {len(project.commit) for project in pinned_projects()} == {40}


def test_unpacking_passes_over_a_file_that_the_clone_lacks(tmp_path):
    clone = tmp_path / "clone"
    clone.mkdir()
    (clone / "k.cpp").write_bytes(b"int x;\r\n")
    (clone / "large.bin").write_bytes(b"data")
    git = ["git", "-C", str(clone), "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init", "-q"], ["-c", "core.autocrlf=false", "add", "."], ["commit", "-qm", "start"]):
        subprocess.run([*git, *command], check=True)
    blob = subprocess.check_output([*git, "rev-parse", "HEAD:large.bin"], text=True).strip()
    (clone / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    unpack(clone, "HEAD", [], tmp_path / "out")
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == {"k.cpp": b"int x;\r\n"}
