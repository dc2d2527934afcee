"""What exists by name: tasks, training sets, featurizers and models, and the data behind them."""

from bench.catalog.benchmarks import (
    benchmark_of,
    check_pairing,
    data_config,
    load_benchmark,
    load_test,
    paired,
)
from bench.catalog.building import Config, arguments_of, build, check_installed, make_importable
from bench.catalog.composing import (
    CONFIG_MODULE,
    about,
    compose,
    composed,
    featurizer_configs,
    names,
    plain,
    quoted,
    register_user_tasks,
    without_about,
)

__all__ = [
    "CONFIG_MODULE",
    "Config",
    "about",
    "arguments_of",
    "benchmark_of",
    "build",
    "check_installed",
    "check_pairing",
    "compose",
    "composed",
    "data_config",
    "featurizer_configs",
    "load_benchmark",
    "load_test",
    "make_importable",
    "names",
    "paired",
    "plain",
    "quoted",
    "register_user_tasks",
    "without_about",
]
