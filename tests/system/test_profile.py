"""What a user sees of a profile: the command, the terminal text, the files, the report and comparisons."""

import csv
import itertools
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from browser import chromium

SOURCE = Path(__file__).parent / "profiled.asc"
TABLES = ["PipeUtilization", "ArithmeticUtilization", "Memory", "MemoryL0", "MemoryUB", "L2Cache"]
TABLES += ["ResourceConflictRatio", "OpBasicInfo"]
FILES = {"summary.json", "trace.json", "report.html", *(f"{name}.csv" for name in TABLES)}
EMPTY = "a_name_that_is_long_enough_to_hold_any_other"
ODD_NAME = b"=1+1,\"</script><!--<img src=x>'\xff\x1b"
ODD_NAME_SHOWN = "=1+1,\"</script><!--<img src=x>'\\xff\\x1b"
TILE_BYTES = 4096


def line_of(mark):
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith(f"// {mark}"))


def load(folder, name="summary.json"):
    return json.loads((folder / name).read_text())


def table(folder, name):
    with open(folder / f"{name}.csv", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def program(module_ascsim):
    """Its source has a byte-order mark, CRLF, and a path that is markup and not UTF-8."""
    saved = b"\xef\xbb\xbf" + SOURCE.read_bytes().replace(b"\n", b"\r\n")
    return module_ascsim.build(module_ascsim.write("</script>'<!--\udcff.asc", saved))


@pytest.fixture(scope="module")
def profile(module_ascsim, program):
    """Profiles the program once for each list of arguments, and gives the folder and the terminal text."""
    made = {}

    def run(arguments, status=0, program=program):
        folder = module_ascsim.folder / arguments.replace(" ", "-")
        if arguments not in made:
            result = module_ascsim("profile", "--profile", folder, program, "--", *arguments.split(), status=status)
            made[arguments] = result.stderr
        return folder, made[arguments]

    return run


@pytest.fixture(scope="module")
def odd_profile(profile, program):
    renamed = Path(shutil.copy(program, program.with_name("renamed")))
    renamed.write_bytes(program.read_bytes().replace(f"{EMPTY}\0".encode(), ODD_NAME.ljust(len(EMPTY) + 1, b"\0")))
    return profile("empty 1 race 1", status=66, program=renamed)


@pytest.fixture(scope="module")
def browser():
    with chromium() as context:
        yield context


@pytest.fixture
def report(browser):
    """Opens a folder's report, which must raise no error and ask for nothing else."""
    page = browser.new_page()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("report.html") or trouble.append(request.url))

    def show(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def test_the_command_compiles_runs_and_checks(ascsim, root):
    result = ascsim("profile", root / "examples/missing_flag.asc", status=66)
    assert "[pipe-race]" in result.stderr and "kernel twice: " in result.stderr
    assert "predicted by a model; open ascsim-profile/report.html" in result.stderr
    assert "twice" not in result.stdout
    assert set(contents(ascsim.folder / "ascsim-profile")) == FILES
    assert "profile needs a source file" in ascsim("profile", status=2).stderr


def test_the_terminal_has_what_the_summary_has(profile):
    folder, text = profile("one-core 200")
    (kernel,) = load(folder)["kernels"]
    shown = re.search(r"kernel tiles: ([\d.]+) us with 1 block on Ascend\w+; bottleneck: (\w+)", text)
    assert (float(shown[1]), shown[2]) == (pytest.approx(kernel["duration_us"], rel=0.01), kernel["bottleneck"])
    core = kernel["vector"]
    for pipe in ("scalar", "vector", "mte2", "mte3"):
        use = core["pipes"][pipe]
        row = re.search(rf"{pipe} +[#.]{{20}} +(\d+)% busy +main stall: (\w+)", text)
        assert int(row[1]) == pytest.approx(100 * use["busy_us"] / core["time_us"], abs=0.51)
        assert row[2] == max(use["stall_us"], key=use["stall_us"].get)
    assert "buffers: UB 4 of 192 KB" in text
    assert f".asc:{line_of('load')}: DataCopy on mte2" in text
    advice = next(advice for advice in kernel["advice"] if advice["kind"] == "idle-cores")
    assert f".asc:{advice['line']}:{advice['column']}: advice: {advice['message']} [idle-cores]\n" in text
    assert f"void tiles(__gm__ float* x, int trips) {{\nnote: {advice['fix']}; saves about " in text


def test_the_summary_lists_launches_in_order_with_means_over_cores(profile):
    summary = load(profile("all-cores 3 mixed 2 one-core 5")[0])
    assert (summary["version"], summary["launches"], summary["omissions"]) == (1, 3, [])
    wide, mixed, narrow = summary["kernels"]
    assert [(each["name"], each["blocks"]) for each in summary["kernels"]] == [
        ("tiles", 48),
        ("mixed", 2),
        ("tiles", 1),
    ]
    assert narrow["start_us"] == pytest.approx(wide["duration_us"] + mixed["duration_us"])
    assert summary["totals"][0]["total_us"] == pytest.approx(wide["duration_us"] + narrow["duration_us"])
    assert (mixed["cube"]["cores"], mixed["vector"]["cores"], "cube" in wide) == (2, 4, False)
    loads = [core["pipes"]["mte2"]["busy_us"] for core in wide["cores"]]
    assert wide["vector"]["pipes"]["mte2"]["busy_us"] == pytest.approx(np.mean(loads), abs=1e-5)
    assert wide["vector"]["time_us"] == pytest.approx(np.mean([core["time_us"] for core in wide["cores"]]), abs=1e-5)
    (buffer,) = narrow["memories"][0]["buffers"]
    assert (buffer["end"] - buffer["begin"], buffer["line"]) == (TILE_BYTES, line_of("allocate"))


def test_many_launches_are_summed_up_and_keep_less(profile):
    folder, text = profile("empty 1100 one-core 2")
    summary = load(folder)
    kernels = summary["kernels"]
    assert [kernel["name"] for kernel in kernels] == [EMPTY] * 1100 + ["tiles"]
    assert all(kernel["duration_us"] > 0 for kernel in kernels)
    assert [kernel["launch"] for kernel in kernels if "cores" in kernel] == [*range(17), 1100]
    assert [kernel["launch"] for kernel in kernels if "advice" in kernel] == [*range(1000), 1100]
    assert "kept for 18 of the 1101 launches" in summary["omissions"][0] and summary["omissions"][0] in text
    assert text.count(EMPTY) == 1 and "in 1100 launches of" in text
    assert load(folder, "trace.json")["otherData"]["launches_without_spans"] == 1083


def test_the_trace_has_a_track_for_each_core_and_pipe(profile):
    folder, _ = profile("all-cores 3 mixed 2 one-core 5")
    trace = load(folder, "trace.json")
    events = trace["traceEvents"]
    processes = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
    names = {e["tid"]: (processes[e["pid"]], e["args"]["name"]) for e in events if e["name"] == "thread_name"}
    tracks = {name: [e for e in events if e["ph"] == "X" and e["tid"] == tid] for tid, name in names.items()}
    assert {(f"vector core {n}", pipe) for n in range(48) for pipe in ("vector", "mte2", "mte3")} < set(tracks)
    for slices in tracks.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in itertools.pairwise(slices))
    vector = tracks["vector core 47", "vector"]
    seen = {(event["name"], int(event["args"]["source"].rpartition(":")[2])) for event in vector}
    assert {("Muls", line_of("scale")), ("stall: flag", line_of("wait"))} <= seen
    busy = load(folder)["kernels"][0]["cores"][47]["pipes"]["vector"]["busy_us"]
    assert sum(event["dur"] for event in vector if event["cat"] == "busy") == pytest.approx(busy, abs=0.01)
    assert trace["otherData"]["capped"] is False


def test_a_long_run_is_capped_and_says_so(profile, report):
    folder, text = profile("all-cores 400")
    trace = load(folder, "trace.json")
    assert trace["otherData"]["capped"] and trace["otherData"]["dropped_spans"] > 0
    assert sum(event.get("cat") in ("busy", "stall") for event in trace["traceEvents"]) == 60_000
    assert sum(event.get("cat") == "cap" for event in trace["traceEvents"]) == 48
    assert "1 timeline is capped" in text
    page = report(folder)
    assert "Capped at 60,000 spans" in page.inner_text("#cap")
    width = page.locator("canvas").bounding_box()["width"]
    page.hover("canvas", position={"x": 0.9 * width, "y": 62})
    assert re.fullmatch(r"vector core 0, mte2\n[1-9]\d*% busy over .*", page.inner_text("#tip"))


def test_tables_have_the_vendors_columns(profile):
    folder, _ = profile("all-cores 3 mixed 2 one-core 5")
    kernels = load(folder)["kernels"]
    basics = table(folder, "OpBasicInfo")
    assert [(row["Op Name"], row["Op Type"], row["Block Dim"], row["Mix Block Dim"]) for row in basics] == [
        ("tiles", "vector", "48", "N/A"),
        ("mixed", "mix", "2", "4"),
        ("tiles", "vector", "1", "N/A"),
    ]
    assert [float(row["Task Duration(us)"]) for row in basics] == [kernel["duration_us"] for kernel in kernels]
    last = {}
    for name in TABLES[:-1]:
        rows = table(folder, name)
        mixed = [(row["block_id"], row["sub_block_id"]) for row in rows if row["launch"] == "1"]
        assert (len(rows), mixed) == (55, list(itertools.product("01", ("cube0", "vector0", "vector1"))))
        last |= rows[-1]
    core = kernels[2]["vector"]
    moved = 5 * TILE_BYTES
    expected = {
        "aiv_time(us)": core["time_us"],
        "aiv_mte2_ratio": core["pipes"]["mte2"]["busy_us"] / core["time_us"],
        "aiv_vec_wait_ratio": core["pipes"]["vector"]["stall_us"]["flag"] / core["time_us"],
        "aiv_mte2_instructions": 5,
        "aiv_vec_fops": moved / 4,
        "GM_to_UB_datas(KB)": moved / 1024,
        "UB_to_GM_datas(KB)": moved / 1024,
        "aiv_ub_read_bw_vector(GB/s)": moved / 2**30 / (core["time_us"] / 1e6),
    }
    assert {column: float(last[column]) for column in expected} == pytest.approx(expected, rel=1e-4)
    unknown = ("aic_time(us)", "aic_mte2_ratio", "aiv_icache_miss_rate", "aiv_vec_fp16_ratio", "GM_to_L1_datas(KB)")
    assert {last[column] for column in unknown} == {"N/A"}
    stored_by_scalars = [row for row in table(folder, "Memory") if row["launch"] == "1"][-1]
    assert stored_by_scalars["write_main_memory_datas(KB)"] != "0.000000"


def test_names_and_source_stay_text(odd_profile, report):
    folder, text = odd_profile
    assert f"kernel {ODD_NAME_SHOWN}: " in text
    assert load(folder)["kernels"][0]["name"] == ODD_NAME_SHOWN
    assert ODD_NAME_SHOWN in [event["name"] for event in load(folder, "trace.json")["traceEvents"]]
    assert table(folder, "OpBasicInfo")[0]["Op Name"] == "'" + ODD_NAME_SHOWN
    page = report(folder)
    assert page.inner_text("h1") == ODD_NAME_SHOWN
    assert page.locator("#files option").all_text_contents() == ["</script>'<!--\\xff.asc"]
    assert page.locator("#listing code").all_text_contents() == SOURCE.read_text().splitlines()
    assert page.locator("img, b").count() == 0 and page.evaluate("window.escaped") is None


def test_the_report_links_findings_to_the_source(odd_profile, report):
    page = report(odd_profile[0])
    assert "Muls reads Unified Buffer that DataCopy may still be writing" in page.inner_text("#findings")
    page.click("#findings .place")
    assert page.inner_text(".chosen .number") == str(line_of("race"))


def test_the_report_shows_each_launch(profile, report):
    page = report(profile("all-cores 3 mixed 2 one-core 5")[0])
    assert "predicted by a model" in page.inner_text("header") and "cycle-accurate" not in page.content()
    assert "48 vector cores" in page.inner_text("#pipes") and page.locator("#roofline circle").count() == 1
    assert "4 KB of 192 KB" in page.inner_text("#buffers")
    page.click("#launches button:has-text('mixed')")
    page.wait_for_selector("h1:text('mixed')")
    assert "2 cube cores" in page.inner_text("#pipes") and page.locator("#roofline circle").count() == 0
    assert "[idle-cores]" in report(profile("one-core 200")[0]).inner_text("#advice")


def test_the_timeline_zooms_pans_and_is_linked_to_the_source(profile, report):
    folder, _ = profile("one-core 200")
    page = report(folder)
    canvas = page.locator("canvas")

    def shown():
        return [float(time) for time in re.findall(r"\d+\.?\d*", page.inner_text("#range"))]

    def picture():
        return canvas.evaluate("canvas => canvas.toDataURL()")

    duration = load(folder)["kernels"][0]["duration_us"]
    assert shown() == pytest.approx([0, duration], abs=1)
    page.click("#zoom-in")
    assert shown() == pytest.approx([duration / 4, 3 * duration / 4], abs=1)
    for _ in range(6):
        canvas.press("+")
    start, end = shown()
    canvas.drag_to(canvas, source_position={"x": 500, "y": 100}, target_position={"x": 300, "y": 100})
    assert shown()[0] > start and shown()[1] - shown()[0] == pytest.approx(end - start, abs=0.02)

    # The third of the four rows has only loads.
    box = canvas.bounding_box()
    for x in range(130, int(box["width"]), 25):
        page.mouse.move(box["x"] + x, box["y"] + 0.65 * box["height"])
        if "mte2\nDataCopy" in page.text_content("#tip"):
            break
    page.mouse.down()
    page.mouse.up()
    assert page.inner_text(".chosen .number") == str(line_of("load"))

    before = picture()
    page.click("#listing code:has-text('// scale')")
    assert picture() != before and "vector busy" in page.inner_text("#line")
    page.click("#listing code:has-text('// last')")
    assert shown()[1] == pytest.approx(duration, abs=0.1), "the view moves to a line that is out of it"


@pytest.mark.parametrize(
    ("folder", "cause"),
    [("file", "it is not a folder"), ("file/below", "Not a directory"), (".", "its report.html is not from an ascsim")],
)
def test_a_bad_folder_is_refused_before_any_work(ascsim, program, folder, cause):
    ascsim.write("file", "text")
    ascsim.write("report.html", "<p>the user's own")
    before = contents(ascsim.folder)
    for result in (
        ascsim("profile", "--profile", folder, "missing.asc", status=2),
        ascsim.execute(program, "empty", 1, ASCSIM_OPTIONS=f"profile={folder}", status=2),
    ):
        assert f"cannot write the profile to {folder}: {cause}" in result.stderr and result.stderr.count("\n") == 1
    assert contents(ascsim.folder) == before


def test_a_profile_replaces_an_earlier_one_whole_or_not_at_all(ascsim, program):
    folder = ascsim.write("out/notes.txt", "mine").parent
    ascsim.execute(program, "mixed", 1, "race", 1, ASCSIM_OPTIONS="profile=out:check=0")
    ascsim.execute(program, "empty", 1, ASCSIM_OPTIONS="profile=out")
    before = contents(folder)
    assert set(before) == FILES | {"notes.txt"} and before["notes.txt"] == b"mine"
    assert len(load(folder)["kernels"]) == 1 and all(len(table(folder, name)) == 1 for name in TABLES)

    # The report fits, and the trace does not.
    limited = 'trap "" XFSZ; ulimit -f 400; exec "$0" one-core 400'
    result = ascsim.execute("bash", "-c", limited, program, ASCSIM_OPTIONS="profile=out", status=2)
    assert "kernel tiles: " in result.stderr and "cannot write the profile to out: File too large" in result.stderr
    assert contents(folder) == before


def test_a_script_may_change_folder_and_start_programs_that_launch_nothing(ascsim, program):
    script = ascsim.write("script", f"#!/bin/sh\nmkdir below && cd below && {program} empty 1 && {program}\n")
    script.chmod(0o755)
    result = ascsim("profile", "--profile", "a:b", "./script")
    assert "nothing to profile" in result.stderr and "keeps an earlier profile" in result.stderr
    assert [kernel["name"] for kernel in load(ascsim.folder / "a:b")["kernels"]] == [EMPTY]


def test_a_launch_that_does_not_finish_is_left_out(profile):
    folder, text = profile("fault 1", status=66)
    assert "nothing to profile" in text and contents(folder) == {}


def test_operators_are_profiled_from_the_command_and_from_python(ascsim, root):
    np.save(ascsim.folder / "x.npy", np.ones(10000, np.float32))
    operator = root / "examples/scale"
    result = ascsim("op", operator, "--input=x=x.npy", "--attr=factor=2", "--output=y=y.npy", "--profile=op")
    (kernel,) = load(ascsim.folder / "op")["kernels"]
    assert f"kernel {kernel['name']}: " in result.stderr
    script = f"""
        import json, os, ascsim, numpy
        x = numpy.load("x.npy")
        left_open = ascsim.load({str(operator)!r}, profile="left-open")
        with ascsim.load({str(operator)!r}, profile="closed") as scale:
            os.chdir("op")
            scale(x, 2.0), scale(x, 2.0), left_open(x, 2.0)
        print(json.load(open("../closed/summary.json"))["launches"])
    """
    result = ascsim.execute(sys.executable, ascsim.write("call.py", script))
    assert result.stdout == "2\n" and "in 2 launches" in result.stderr
    assert load(ascsim.folder / "left-open")["kernels"][0]["duration_us"] == kernel["duration_us"]


def test_findings_that_python_has_taken_are_in_the_report(ascsim):
    script = f"""
        import ascsim, numpy
        with ascsim.load({str(SOURCE)!r}, "race", profile="out") as race:
            try:
                race(numpy.ones(1024, numpy.float32), blocks=1)
            except ascsim.FindingsError:
                print("found")
    """
    assert ascsim.execute(sys.executable, ascsim.write("call.py", script)).stdout == "found\n"
    assert '"kind": "pipe-race"' in (ascsim.folder / "out/report.html").read_text()


def test_a_comparison_shows_what_changed(ascsim, profile):
    narrow, wide = profile("one-core 200")[0], profile("all-cores 3")[0]
    before, after = (load(folder)["kernels"][0] for folder in (narrow, wide))
    text = ascsim("profile", "--compare", narrow, wide / "summary.json").stdout
    assert re.match(rf"kernel tiles: .* us -> .* us, {before['duration_us'] / after['duration_us']:.2f}x faster", text)
    assert f"bottleneck: {before['bottleneck']}" in text
    shown = re.search(r"vector core: mte3 +([\d.]+) us -> +([\d.]+) us", text).groups()
    busy = [kernel["vector"]["pipes"]["mte3"]["busy_us"] for kernel in (before, after)]
    assert [float(time) for time in shown] == pytest.approx(busy, abs=0.051)
    assert re.search(r"advice that went: .*\[idle-cores\]", text)
    assert re.search(
        r"(?s)x slower.*advice that came: .*\[idle-cores\]", ascsim("profile", "--compare", wide, narrow).stdout
    )

    edited = (narrow / "summary.json").read_text().replace('"line":', '"line":1').replace("\n", "\r\n")
    text = ascsim("profile", "--compare", narrow, ascsim.write("saved.json", edited.encode("utf-8-sig"))).stdout
    assert "no change" in text and "advice" not in text


def test_a_comparison_pairs_kernels_by_name_and_order(ascsim, profile):
    def compare(*runs):
        return ascsim("profile", "--compare", *(profile(arguments)[0] for arguments in runs)).stdout

    assert compare("one-core 200", "mixed 1").startswith("kernel tiles -> mixed: ")
    text = compare("all-cores 3 mixed 2 one-core 5", "all-cores 3")
    assert re.match(r"kernel tiles: .*no change", text)
    assert re.search(r"kernel tiles: 1 more launch .* only in .*mixed.*\nkernel mixed: 1 launch .* only in", text)
    text = compare("empty 1100 one-core 2", "empty 1100 one-core 2")
    assert f"kernel {EMPTY}, 1100 launches: " in text and text.count("\n") < 20


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (None, "cannot read the profile other: No such file"),
        (lambda text: text[: len(text) // 2], "other is cut short, or is not JSON"),
        (lambda text: "", "other is cut short, or is not JSON"),
        (lambda text: '{"version": 1, "findings": []}', "other is not the summary.json of an ascsim profile"),
        (lambda text: "[" * 100_000 + "]" * 100_000, "other is not the summary.json of an ascsim profile"),
        (lambda text: text.replace('"version":1', '"version":2'), "has version 2, and this ascsim reads version 1"),
        (lambda text: text.replace('"duration_us"', '"time"'), "other is damaged: key 'duration_us' not found"),
    ],
)
def test_a_comparison_refuses_a_bad_file(ascsim, profile, change, cause):
    folder, _ = profile("one-core 200")
    if change:
        ascsim.write("other", change((folder / "summary.json").read_text()))
    result = ascsim("profile", "--compare", folder, "other", status=2)
    assert cause in result.stderr and result.stdout == ""


@pytest.mark.parametrize("words", ["a", "a b c", "a b --check 0"])
def test_a_comparison_takes_two_profiles_and_nothing_else(ascsim, words):
    assert "--compare" in ascsim("profile", "--compare", *words.split(), status=2).stderr
