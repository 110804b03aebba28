"""`metricrig compare`, as a function."""

from typing import Literal

from metricrig.parser.common.input_guard import InputGuard

from ..batch.compare.comparison import Comparison, compare_folders
from ..settings.resolve import PathLike
from .options import check_choices, optional_path, path_of, texts_of


def compare(
    before: PathLike, after: PathLike, *, fail_on: Literal["worse"] | None = None, out: PathLike | None = None
) -> Comparison:
    """Says whether the agent got better, as `metricrig compare` does.

    Args:
        before: The `out` folder of the earlier batch.
        after: The `out` folder of the later batch.
        fail_on: With `worse`, a metric that is worse by more than chance is among the comparison's `problems`.
        out: Where to write the comparison as a page.

    Raises:
        MetricrigError: A folder can't be read, the two can't be compared, or the page can't be written.
    """
    check_choices("--fail-on", texts_of(fail_on), ("worse",))
    comparison = compare_folders(path_of(before), path_of(after), fail_on_worse=bool(fail_on))
    if page := optional_path(out):
        from ..reports.html.comparison import write_comparison  # The page's templates are slow to import.

        InputGuard(comparison.paths).check(page)
        write_comparison(page, comparison)
    return comparison
