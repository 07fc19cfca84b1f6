"""The engines, by name."""

from types import MappingProxyType

from calib.inference import neural_likelihood
from calib.inference.abc import abc_smc
from calib.inference.flows import npe

ENGINES = MappingProxyType({"neural-likelihood": neural_likelihood.fit, "abc-smc": abc_smc.fit, "npe": npe.fit})
