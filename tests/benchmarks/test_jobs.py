import pytest

from tests.benchmarks.__main__ import chosen_jobs
from tests.benchmarks.harness import Growth
from tests.benchmarks.report import Result, mean_ratio

GROWTH = [job for _, job in chosen_jobs(["growth"]) if isinstance(job, Growth)]


@pytest.mark.parametrize("job", GROWTH, ids=lambda job: job.name)
def test_a_growth_job_still_fits_the_package(job):
    """Nothing is timed here: a changed signature would otherwise go unseen."""
    if job.name == "MDP.from_matrices, sparse":
        pytest.importorskip("mdptoolbox")  # whose example it reads
    run = job.prepare(job.size)
    assert callable(run)
    run()


def test_more_races_give_a_method_no_more_weight():
    wins = [Result("learning", "SARSA", "a peer", ratio) for ratio in (4, 16, 64)]
    loss = Result("hmm", "Viterbi", "a peer", 1 / 4)
    assert mean_ratio([*wins, loss]) == pytest.approx(2)
