"""A witness goes with its message into JSON, SARIF and `lint`."""

from sandbox import AMD, BOTH, INCLUDE, NVIDIA, Sandbox
from test_output import validate_sarif

import sycl_lint
from sycl_lint import Witness, WorkItem


def test_every_format_has_it(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "BAD; OTHER;")
    items = (WorkItem((1,), 3, "stores", sandbox.span("a.cpp", "OTHER")), WorkItem((0,), 4, "loads", None))
    witness = Witness((("n", 65),), 32, (128,), (64,), items, "tile[3]")
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", witness=witness), sandbox.finding("a.cpp", "OTHER"))
    assert [each.witness for each in sycl_lint.lint(targets=BOTH)] == [witness, None]
    expected = {
        "inputs": {"n": 65},
        "width": 32,
        "global_range": [128],
        "local_range": [64],
        "work_items": [
            {"group": [1], "local_id": 3, "action": "stores", "path": "a.cpp", "line": 2, "column": 6},
            {"group": [0], "local_id": 4, "action": "loads", "path": None, "line": None, "column": None},
        ],
        "element": "tile[3]",
    }
    assert [each["witness"] for each in sandbox.report()["diagnostics"]] == [expected, None]
    run = sandbox.run("--format=sarif", f"--targets={AMD},{NVIDIA}")
    validate_sarif(run.out)
    shown = run.json["runs"][0]["results"][0]["properties"]["witness"]
    assert (shown["inputs"], shown["work_items"][0]["physicalLocation"]["region"]["startColumn"]) == ({"n": 65}, 6)


def test_the_witness_is_that_of_the_message_shown(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "BAD;")
    said = ((64, "with 64 lanes on {targets}"), (32, "with 32 lanes on {targets}"), (33, "with 32 lanes on {targets}"))
    sandbox.results_are(*(sandbox.finding("a.cpp", "BAD", message=m, witness=Witness(width=w)) for w, m in said))
    (diagnostic,) = sandbox.report()["diagnostics"]
    assert (diagnostic["message"][:13], diagnostic["witness"]["width"]) == ("with 32 lanes", 32)
