"""Jobs on corpora that a model made itself, so that the truth is known."""

from itertools import count

import numpy as np

import simulator
from calib.cli.progress import tracked
from calib.inference.engines import ENGINES
from calib.inference.problem import Posterior, Problem
from calib.results.result import Result
from calib.runs.job import Job
from calib.runs.resources import resources_for
from calib.study.observed import Observed
from calib.study.schema import Inference
from calib.workflows.fitting import fit_job, run_of
from priors import prior_for
from simulator.corpus import Corpus
from simulator.summaries.catalog import DEFAULT_SUMMARIES, look_up


def size_of(papers: int) -> simulator.Size:
    return simulator.Size(papers, years=tuple((year, papers // 10) for year in range(10)))


def drawn_corpus(number: int, model: str, papers: int) -> tuple[Corpus, np.ndarray]:
    """Corpus `number` from the prior, over ten years, and the point of the unit cube that made it."""
    prior, random = prior_for(simulator.MODELS[model], papers=papers), np.random.default_rng([2017, number])
    # The likelihood conditions on a simulation that succeeded, so a draw that fails is drawn again.
    for attempt in count():
        point = random.random((1, len(prior.distributions)))
        given = prior.model, *prior.settings(point), size_of(papers), (2017, number, attempt, 0)
        if simulator.simulate(*given).status == simulator.Status.OK:
            break
    return simulator.grow(*given), point[0]


def synthetic_job(number: int, papers: int = 4000, added=(), model="geometric", **settings) -> tuple[Job, np.ndarray]:
    """A job on that corpus of the model, with any `added` summaries, and its true point."""
    needed = [name for mechanism in simulator.MODELS[model].mechanisms for name in mechanism.summaries]
    (corpus, point), summaries = drawn_corpus(number, model, papers), look_up([*DEFAULT_SUMMARIES, *needed, *added])
    observed = Observed(simulator.summarize(corpus, summaries), dict(size_of(papers).years), 0)
    fitted = tuple(summary for summary in summaries if summary.name != "citation.nodes")
    prior = prior_for(simulator.MODELS[model], papers=papers)
    return Job(f"trial {number}", observed, fitted, prior, Inference(**{"seed": number} | settings)), point


def fitted(job: Job, workers: int | None = None, folder=None) -> Result:
    with tracked(quiet=True) as progress, resources_for([job], workers, None, progress) as resources:
        return fit_job(job, resources.simulations(job, folder), resources, (job.inference.budget,))


def posterior_of(job: Job, problem: Problem, workers: int | None = None) -> Posterior:
    """With the job's simulator, for a problem whose observed summaries may have been changed."""
    with tracked(quiet=True) as progress, resources_for([job], workers, None, progress) as resources:
        run = run_of(job, resources.simulations(job, None), resources, (job.inference.budget,))
        return ENGINES[job.inference.method].fit(problem, run)
