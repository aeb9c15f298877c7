import os
import subprocess
import sys
from pathlib import Path

# Two processes with the stand-in translator, each of which signs its work.
PROGRAM = """
import os
from sightword.cli.main import main
from sightword.jobs.settings import Settings
from tests.echo import Echo

Settings.load = lambda settings, target: Echo(os.environ["RANK"])
main(["translate", "--input", "in.csv", "--output", "out.csv", "--to", "de"])
"""


def test_torchrun_shares_a_file_and_keeps_the_order_up_to_a_broken_picture(translate, echoes, monkeypatch):
    Path("program.py").write_text(PROGRAM)
    Path("empty.png").touch()
    table = "text,image\n" + "".join(f"{n},{'empty' if n == 141 else 'red'}.png\n" for n in range(150))
    Path("in.csv").write_text(table)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(str(Path(__file__).parents[2] / each) for each in ("src", "")))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    run = subprocess.run([*torchrun, "--nproc-per-node=2", "program.py"], capture_output=True, text=True)
    assert run.stderr.count("row 143: The picture empty.png is empty") == 1, run.stderr

    translate("in.csv", table, "--output", "out.csv", "--skip-broken")  # One process finishes the job.
    translations = [line.split(",")[2] for line in Path("out.csv").read_text().splitlines()[1:]]
    assert translations[:141] == [f"{n} [{n % 2} red]" for n in range(141)]
    assert translations[141:] == ["141 [de]", *(f"{n} [de red]" for n in range(142, 150))]
