"""What a job's stored work depends on. Work is taken up again only under the same key."""

import hashlib

from calib.runs.folder import RunKey, fingerprint
from calib.runs.job import Job
from simulator.summaries import catalog


def simulation_key(job: Job) -> RunKey:
    """Everything that a simulation depends on, besides its point and its place in the run."""
    return {
        "model": job.model.name,
        "model_version": job.model.version,
        "summaries": list(job.names),
        "summaries_version": [catalog.VERSION, *job.user_code.values()],
        "seed": job.inference.seed,
        "priors": dict(job.prior.texts),
        "fixed": dict(job.prior.fixed),
        "papers": job.size.papers,
        "papers_per_year": [list(pair) for pair in job.size.years],
        "schedule": job.size.schedule and job.size.schedule.digest(),
    }


def posterior_key(job: Job) -> RunKey:
    """Everything that the posterior depends on, besides the budget."""
    from calib.inference.engines import ENGINES  # they load JAX, which a prediction from a folder does not need

    return {
        **simulation_key(job),
        **job.inference.model_dump(exclude={"budget"}),
        "engine_version": ENGINES[job.inference.method].version,
        "observed": {name: job.observed.figures[name] for name in job.names},
        "known_error": dict(zip(job.names, job.printing_error().round(9).tolist(), strict=True)),
    }


def inputs_digest(job: Job) -> str:
    """Of all that a fit's files show of the study, fitted or not."""
    observed = job.observed
    account = observed.account and observed.account.as_dict()
    published = observed.published and observed.published.model_dump()
    shown = [job.study_name, job.hand_tuned.model_dump(), dict(observed.figures), account, published]
    digest = hashlib.sha256(fingerprint(shown).encode())
    if observed.corpus:
        for lists in observed.corpus.authors, observed.corpus.references:
            digest.update(lists.lengths().tobytes() + lists.items.tobytes())
    return digest.hexdigest()[:16]
