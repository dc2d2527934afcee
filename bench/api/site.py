"""`bench.build_site`."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path


def build_site(
    results: str | PathLike[str] | None = None,
    out: str | PathLike[str] = "site",
    *,
    reference: bool = True,
    publish: str | Iterable[str] = (),
    scores_only: bool = False,
) -> Path:
    """Build the leaderboard as a static site, or bring one up to date.

    Of your own data sets the site shows scores only, unless you name them in `publish`.

    Args:
        results: The folder of records. By default `./results`, if there is one.
        out: The folder to build in. Files in it that are not the site's are left alone.
        reference: Whether to add the records that come with the package.
        publish: Your own sets whose molecules, values, predictions and reports may be shown.
        scores_only: Load no data, and show no molecule of any set.

    Returns:
        The site's folder. Its front page is `index.html`.
    """
    from bench.leaderboard.site import build

    front = build.build_site(
        None if results is None else Path(results),
        Path(out),
        reference=reference,
        publish=[publish] if isinstance(publish, str) else publish,
        scores_only=scores_only,
    )
    return Path(front).parent
