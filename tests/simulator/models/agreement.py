"""Compares two samples of corpora, summary by summary."""

from scipy import stats

import simulator


def measured(corpus):
    return simulator.summarize(corpus) | {"last step": corpus.years[-1]}


def assert_same_distribution(first, second, least_names=46):
    names = [name for name in first[0] if all(name in run for run in first + second)]
    assert len(names) >= least_names
    chances = {
        name: stats.mannwhitneyu([run[name] for run in first], [run[name] for run in second]).pvalue
        for name in names
        if len({run[name] for run in first + second}) > 1
    }
    assert min(chances.values()) > 0.01 / len(chances), min(chances, key=chances.get)
