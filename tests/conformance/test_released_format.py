"""Ports and vector files from version 0.1.0 still work."""

import io
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from minirl.cli.main import main
from minirl.conformance.contract import all_contracts
from minirl.conformance.generate import FOLDER
from minirl.conformance.judge import judge
from minirl.conformance.vector_files import Case

RELEASE = "9652f22"
# Their methods changed, so their successors have other names.
RETIRED = {"gp_calibrate", "gp_dynamics", "gpsarsa", "gptd_noise"}
# These had no single right answer: a singular system, and actions that are never tried.
WITHDRAWN = {
    ("klspi", "repeated states"),
    ("fitted_q_iteration", "a pair never seen"),
    ("fitted_q_iteration", "forty samples"),
}
PYTHON_PORT = """
import json, sys
sys.path.insert(0, sys.argv[1])
from minirl.conformance.check import REFUSALS, all_contracts

contracts = all_contracts()
for line in sys.stdin:
    name, inputs = json.loads(line).values()
    reply = {"unimplemented": True}
    if name in contracts:
        try:
            reply = {"answer": contracts[name].reference(**inputs)}
        except REFUSALS as error:
            reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory, pytestconfig):
    command = ["git", "archive", "--format=zip", RELEASE, "minirl", "tests/ports"]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True)
    if run.returncode:
        pytest.skip("needs the project's history")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(run.stdout)).extractall(folder)
    return folder


@pytest.fixture(scope="module")
def files(release):
    paths = (release / "minirl/conformance/vectors").iterdir()
    return [path for path in paths if path.stem not in RETIRED]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_released_javascript_port_passes(release, capsys):
    assert main(["conform", "--", "node", str(release / "tests/ports/port.mjs")]) == 0
    assert "7 passed, 0 failed" in capsys.readouterr().out


def test_the_released_python_passes_as_a_port(release, files, capsys):
    code = main(["conform", "--", sys.executable, "-c", PYTHON_PORT, str(release)])
    output = capsys.readouterr().out
    assert code == 0, output
    assert f"{len(files)} passed, 0 failed" in output


def test_released_files_are_read_and_their_answers_are_still_right(files):
    contracts = all_contracts()
    assert not RETIRED & set(contracts)
    for path in files:
        contract = contracts[path.stem]
        for fields in json.loads(path.read_bytes())["cases"]:
            case = Case(**fields)
            if not case.refused and (path.stem, case.label) not in WITHDRAWN:
                answer = contract.reference(**case.inputs)
                assert judge(contract, case, answer) is None, (path.stem, case.label)


def test_the_only_new_field_is_a_case_s_level(files):
    for path in files:
        old, new = (json.loads(p.read_bytes()) for p in (path, FOLDER / path.name))
        assert list(new) == list(old)
        assert (new["format"], new["arguments"]) == (1, old["arguments"])
        for case in new["cases"]:
            answer = "refused" if case.get("refused") else "expected"
            assert set(case) == {"label", "level", "inputs", answer}
