"""Reading executions and scoring them, one result at a time."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack, get_args

from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.execution import Execution

from ..executions import choosing
from ..executions.choosing import Where
from ..results.result import Result
from ..scoring.evaluation import Evaluation, run_test_of
from ..scoring.metric import load_metric
from ..scoring.reloading import reload_metric
from ..scoring.scorer import Scorer, shared_scorer
from ..settings.envelope import ParserFault
from ..settings.resolve import Options, PathLike
from .caller import Caller
from .options import Paths, check_types, given_options, names_of, path_of


def load_executions(*paths: Paths, plan: str | None = None, where: Where = None) -> list[Execution]:
    """The executions in files or folders of any format that `metricrig parse` reads.

    What a partial export couldn't fill is in each execution's `gaps`. What was skipped is told as a `UserWarning`.

    Args:
        paths: The sources, or lists of them.
        plan: The id of the one execution that is wanted. A sys_id's first 8 digits will do.
        where: An encoded query over the executions' fields, as `--where` takes it.

    Raises:
        MetricrigError: A source or the query can't be read, or there is no such execution.
    """
    check_types(plan=plan)
    if not (sources := [name for given in paths for name in names_of(given)]):
        raise MetricrigError("Name at least one source to read.")
    with Caller() as caller:
        return choosing.load_executions(sources, plan=plan, where=where, note=caller.note)


def score(
    metric: PathLike, execution: Execution, *, parser: ParserFault | None = None, **options: Unpack[Options]
) -> Result:
    """Scores one execution as `metricrig run` does, with its warnings. A script's failure is in the result.

    Args:
        metric: The script. `NAME.metric.yaml` beside it is picked up.
        execution: One of those that `load_executions` gave.
        parser: Tries the script with the parser's error envelope, or with none.
        options: As on the command line. They win over the settings file.

    Raises:
        MetricrigError: The script, its settings or its fixtures can't be read.
    """
    if not isinstance(execution, Execution):
        raise TypeError(
            f"score() takes one Execution, such as load_executions(path)[0], not {type(execution).__name__}"
        )
    if parser not in (None, *get_args(ParserFault)):
        raise MetricrigError(f"parser must be 'error' or 'missing', not {parser!r}.")
    loaded = reload_metric(path_of(metric), given_options(options))
    return shared_scorer().score_one(run_test_of(loaded, execution, parser)).result


def score_all(metric: PathLike, executions: Iterable[Execution], **options: Unpack[Options]) -> Iterator[Result]:
    """Scores executions on all cores, in order, as `metricrig eval` does: with no diagnosis and no test values."""
    if isinstance(executions, Execution | str | Path):
        raise TypeError(f"score_all() takes a list such as load_executions(path), not {type(executions).__name__}")
    loaded = load_metric(path_of(metric), given_options(options))
    with Scorer() as scorer:
        for done in scorer.score(Evaluation(loaded, execution, in_batch=True) for execution in executions):
            yield done.result
    if loaded.inputs_file and (remarks := loaded.inputs_file.remarks()):
        warnings.warn(remarks, stacklevel=2)
