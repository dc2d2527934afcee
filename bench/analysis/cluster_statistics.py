"""The numbers of Table 2 of Sivaraman et al., for any clusters."""

import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from bench import catalog, featurizing
from bench.chem.identity import loose_keys
from bench.data.folds import random_resamples
from bench.runtime import workers
from bench.scoring import score_values

FEWEST_FOR_FOREST = 20  # compounds
FOREST_COLUMNS = ["forest MAE", "MAE low", "MAE high", "R²"]


def describe_clusters(rows: pd.DataFrame) -> pd.DataFrame:
    """Size, moments of `value`, and the share of each `source`, for each `cluster`."""
    values = rows.groupby("cluster")["value"]
    # The paper's SD and skew are those of a population, without corrections for a small sample.
    table = values.agg(size="size", mean="mean").assign(
        SD=values.std(ddof=0), median=values.median()
    )
    cubes = (rows["value"] - values.transform("mean")) ** 3
    table["skew"] = cubes.groupby(rows["cluster"]).mean() / table["SD"].where(table["SD"] > 0) ** 3
    if "source" not in rows:
        return table
    shares = pd.crosstab(rows["cluster"].to_numpy(), rows["source"].to_numpy(), normalize="index")
    return table.join(100 * shares.add_prefix("% "))


def forest_errors(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """In each cluster, the error on 30% of its compounds of a forest fitted to the others."""
    rows = rows[~rows.index.duplicated()]
    features, _ = featurizing.featurize(catalog.featurizer_configs(["rdkit"]), rows[["smiles"]])
    rows, table = rows.loc[features.rows.index], features.matrix()
    compounds = pd.factorize(loose_keys(rows["smiles"]))[0]
    errors = {}
    for cluster, positions in rows.groupby("cluster").indices.items():
        if len(set(compounds[positions])) < FEWEST_FOR_FOREST:
            continue
        [(kept, held)] = random_resamples(compounds[positions], seed, 1, 0.3)
        X, y = table[positions], rows["value"].to_numpy()[positions]
        forest = make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True),
            RandomForestRegressor(
                max_features="sqrt", random_state=seed, n_jobs=workers.thread_count()
            ),
        )
        scores = score_values(y[held], forest.fit(X[kept], y[kept]).predict(X[held]), 0)
        errors[cluster] = (scores.mae, *scores.intervals["mae"], scores.r2)
    return pd.DataFrame(list(errors.values()), list(errors), FOREST_COLUMNS, float)
