"""A corpus's summaries as a study of published figures, which holds none of its records."""

import yaml

from calib.study.loading import LoadedStudy
from calib.study.observed import Observed


def shared_study(loaded: LoadedStudy, observed: Observed, records: int) -> str:
    """As YAML. The study keeps its other settings, so that it gives the same fit as the records do."""
    published = {
        "source": f"Computed by calib summarize from {records:,} records.",
        "figures": observed.as_printed(),
        "papers_per_year": dict(observed.papers_per_year),
        "history": observed.history,
    }
    data = {"published": {key: value for key, value in published.items() if value}}
    others = loaded.study.model_dump(mode="json", exclude={"name", "data"}, exclude_defaults=True)
    if added := others.get("summaries", {}).get("add"):
        # Published figures cannot give a summary of the user's own.
        others["summaries"]["add"] = [name for name in added if name in observed.figures]
    return yaml.safe_dump({"name": loaded.name, "data": data, **others}, sort_keys=False, allow_unicode=True)
