"""Runs the analysis of each unit in a worker process, or takes its result from the cache."""

from sycl_lint.discovery.plans import Failure
from sycl_lint.driver.runner import Runner

__all__ = ["Failure", "Runner"]
