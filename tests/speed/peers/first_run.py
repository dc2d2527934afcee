"""What a user would write without the harness: python first_run.py FILE CORES."""

import sys
from multiprocessing import Pool

import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import Descriptors
from sklearn.ensemble import RandomForestRegressor


def describe(smiles):
    return list(Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(smiles), np.nan).values())


if __name__ == "__main__":
    rows, cores = pd.read_csv(sys.argv[1]), int(sys.argv[2])
    with Pool(cores) as pool:
        table = np.nan_to_num(pool.map(describe, rows["smiles"])).clip(-1e30, 1e30)
    train = (rows["split"] == "train").to_numpy()
    forest = RandomForestRegressor(20, max_features=0.33, random_state=0, n_jobs=cores)
    predictions = forest.fit(table[train], rows["value"][train]).predict(table[~train])
    print(np.sqrt(np.mean((predictions - rows["value"][~train]) ** 2)))
