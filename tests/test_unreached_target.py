"""`unreached-target` is about a whole program, so each case is a `main` of its own."""

import pytest
from sandbox import Sandbox

AMD, INTEL, CPU = "amd_gpu_gfx90a", "intel_gpu_pvc", "spir64_x86_64"
PRELUDE = """#include <sycl/sycl.hpp>
#include <algorithm>
#include <cstdlib>
using namespace sycl;
inline bool is_intel(const device &d) { return d.get_info<info::device::vendor_id>() == 0x8086; }
inline int intel(const device &d) { return is_intel(d) ? 1 : -1; }
inline void work(queue &q) { q.single_task([] {}).wait(); }
"""
HERE = "// here\n"


def main(body: str, before: str = "") -> str:
    return f"{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n"


REFUSING = {
    "function": main(f"queue q(intel); {HERE} work(q);"),
    "lambda": main(f"queue q([](const device &d) {{ return is_intel(d) - 1; }}); {HERE} work(q);"),
    "functor": main(
        f"queue q(Vendor{{0x8086}}); {HERE} work(q);",
        "struct Vendor { unsigned id; int operator()(const device &d) const"
        " { return d.get_info<info::device::vendor_id>() == id ? 1 : -1; } };",
    ),
    "derived selector": main(
        f"Old old; queue q(old); {HERE} work(q);",
        "struct Old : device_selector { int operator()(const device &d) const override { return intel(d); } };",
    ),
    "aspect": main(f"queue q(aspect_selector(aspect::ext_intel_esimd)); {HERE} work(q);"),
    "device first": main(f"device d(intel); {HERE} context c(d);\n queue q(c, d); work(q);"),
    "platform first": main(f"platform p(intel); {HERE} queue q(p.get_devices()[0]); work(q);"),
    "helper": main("queue q = make(); work(q);", f"queue make() {{ return queue(intel); }} {HERE}"),
    "member": main("App app; work(app.q);", f"struct App {{ queue q;\n App() : q(intel) {{}} {HERE} }};"),
    "global": main("work(q);", f"queue q(intel); {HERE}"),
    "static": main("work(get());", f"queue &get() {{ static queue q(intel); return q; }} {HERE}"),
    "smart pointer": main(f"auto q = std::make_unique<queue>(intel); {HERE} work(*q);"),
    "assigned": main(f"queue q;\n q = queue(intel); {HERE} work(q);"),
    "filtered by a loop": main(
        "std::vector<device> found;\n for (auto &d : device::get_devices()) if (is_intel(d)) found.push_back(d);\n"
        f"if (found.empty()) return 1;\n queue q(found[0]); {HERE} work(q);"
    ),
    "filtered for interoperation": main(
        "std::vector<platform> found;\n for (auto &p : platform::get_platforms())\n"
        "if (p.get_backend() == backend::opencl) found.push_back(p);\n"
        f"queue q(found[argc].get_devices()[0]); {HERE} get_native<backend::opencl>(q); work(q);"
    ),
    "erased": main(
        "auto all = device::get_devices();\n std::erase_if(all, [](const device &d) { return !is_intel(d); });\n"
        f"queue q(all.front()); {HERE} work(q);"
    ),
    "searched": main(
        f"queue q(find()); {HERE} work(q);",
        "device find() { for (auto &d : device::get_devices()) if (is_intel(d)) return d; throw 1; }",
    ),
    "handler fails": main(f"try {{ queue q(intel); {HERE} work(q); }} catch (...) {{ return EXIT_FAILURE; }}"),
    "library call": main(f"queue q(intel); {HERE} solve(q);", "void solve(queue &);"),
    "unrelated macro": main(f"queue q(intel); {HERE}#ifdef VERBOSE\n puts(argv[0]);\n#endif\n work(q);"),
}
BY_MACRO = main("#ifdef USE_GPU\n queue q(gpu_selector_v);\n#else\n queue q(cpu_selector_v);\n#endif\n work(q);")
QUIET = {
    "preference": main("queue q([](const device &d) { return int(is_intel(d)); }); work(q);"),
    "second queue": main("queue host(cpu_selector_v), q; work(host); work(q);"),
    "second queue for a library": main("queue host(cpu_selector_v), q; work(host); solve(q);", "void solve(queue &);"),
    "owned second queue": main("queue q(intel); auto p = std::make_shared<queue>(); work(q); work(*p);"),
    "queue in a vector": main("queue q(intel); std::vector<queue> all; all.emplace_back(); work(all[0]);"),
    "queue of another file": main("queue q(intel); work(q); work(other);", "extern queue other;"),
    "queue from elsewhere": main("queue q(cpu_selector_v); work(q); get().wait();", "queue &get();"),
    "work elsewhere": main("queue q(cpu_selector_v); work(q); run_on_gpu();", "void run_on_gpu();"),
    "caught": main("queue q; try { q = queue(intel); } catch (const exception &) {} work(q);"),
    "host fallback": main("try { queue q(intel); work(q); } catch (...) { puts(argv[0]); }"),
    "caught by the caller": main("try { run(); } catch (...) { return 0; }", "void run() { queue q(intel); work(q); }"),
    "argument": main("queue q = argc > 1 ? queue(intel) : queue(); work(q);"),
    "environment": main('queue q([](const device &d) { return std::getenv("ANY") ? 1 : intel(d); }); work(q);'),
    "empty list": main(
        "std::vector<device> found;\n for (auto &d : device::get_devices()) if (is_intel(d)) found.push_back(d);\n"
        "queue q(found.empty() ? device() : found[0]); work(q);"
    ),
    "second in the list": main(
        "int seen = 0; for (auto &d : device::get_devices()) if (d.is_gpu() && seen++ == 1) { queue q(d); work(q); }"
    ),
    "first erased": main("auto all = device::get_devices(); all.erase(all.begin()); queue q(all[0]); work(q);"),
    "macro": BY_MACRO,
    "macro with no else": main(
        "device d(cpu_selector_v);\n#if GPU\n d = device(gpu_selector_v);\n#endif\nqueue q(d); work(q);"
    ),
    "macro in the selector": main(
        "queue q(pick); work(q);",
        "int pick(const device &d) {\n#ifdef ANY\n return 1;\n#endif\n return intel(d); }",
    ),
    "constant by macro": main(
        "queue q([](const device &d) { return d.get_info<info::device::vendor_id>() == id ? 1 : -1; }); work(q);",
        "#ifdef AMD\nconstexpr unsigned id = 0x1002;\n#else\nconstexpr unsigned id = 0x8086;\n#endif",
    ),
    "no work": main("queue q(cpu_selector_v); puts(q.get_device().get_info<info::device::name>().c_str());"),
    "no main": "void run() { queue q(intel); work(q); }",
    "directive": main("queue q(intel); // sycl-lint: targets[intel_gpu_*]\n work(q);"),
    "directive on main": main("queue q(intel); work(q);", "// sycl-lint: targets[intel_gpu_*]"),
}


def refusals(sandbox: Sandbox, source: str, *flags: str, targets: tuple[str, ...] = (AMD, INTEL)) -> list:
    sandbox.write("main.cpp", PRELUDE + source)
    report = sandbox.report("main.cpp", *flags, targets=targets)
    assert report["incomplete"] == []
    return [(each["rule"], each["line"], each["targets"]) for each in report["diagnostics"]]


@pytest.mark.parametrize("name", REFUSING)
def test_refusal_is_reported_at_the_choice(name: str, sandbox: Sandbox) -> None:
    line = (PRELUDE + REFUSING[name]).partition(HERE)[0].count("\n") + 1
    assert refusals(sandbox, REFUSING[name]) == [("unreached-target", line, [AMD])]


@pytest.mark.parametrize("name", QUIET)
def test_program_with_a_way_to_the_target_is_quiet(name: str, sandbox: Sandbox) -> None:
    assert refusals(sandbox, QUIET[name]) == []


@pytest.mark.parametrize(("flag", "refused"), [("-UUSE_GPU", AMD), ("-DUSE_GPU", CPU)])
def test_flag_settles_the_type_of_device(flag: str, refused: str, sandbox: Sandbox) -> None:
    found = refusals(sandbox, BY_MACRO, flag, targets=(AMD, CPU))
    assert [(rule, targets) for rule, _, targets in found] == [("unreached-target", [refused])]


@pytest.mark.parametrize(("option", "expected"), [("", [2]), ("#ifdef ANY\n return 1;\n#endif\n", [])])
def test_choice_in_another_file(option: str, expected: list[int], sandbox: Sandbox) -> None:
    sandbox.write("main.cpp", PRELUDE + main("queue q = pick(); work(q);", "queue pick();"))
    sandbox.write(
        "pick.cpp",
        "#include <sycl/sycl.hpp>\nsycl::queue pick() { return sycl::queue([](const sycl::device &d) {\n"
        f"{option}return d.get_backend() == sycl::backend::ext_oneapi_hip ? -1 : 1; }}); }}\n",
    )
    report = sandbox.report("main.cpp", "pick.cpp", targets=(AMD, INTEL))
    assert [each["line"] for each in report["diagnostics"] if each["rule"] == "unreached-target"] == expected


@pytest.mark.parametrize(("implementation", "count"), [("dpcpp", 1), ("adaptivecpp", 0)])
def test_only_adaptivecpp_takes_a_gpu_for_an_accelerator(implementation: str, count: int, sandbox: Sandbox) -> None:
    source = main("queue q(accelerator_selector_v); work(q);")
    assert len(refusals(sandbox, source, "--implementation", implementation, targets=(AMD,))) == count
