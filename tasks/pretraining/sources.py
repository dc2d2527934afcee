"""The public files that only pretraining reads."""

from bench.data.download import PublicFile

_WANG = ("WangYitian123/RTlogD", "23b90f5615d38513a9547033952eb1ef062a32c3")
_NIU = ("mindrank-ai/PharmaBench", "16a5258ecbd3917c1eae2dcd739d6534d3041ac3")

LOGP = PublicFile(
    "the logP values",
    *_WANG,
    "original_data/logp.csv",
    "aa617d117f3fdfea9c29d3eb2bfadc2aacb1ee33dc8b07056116c9208282698d",
)
AZ_LOGD = PublicFile(
    "AstraZeneca's logD values",
    *_WANG,
    "original_data/Lipo_logD.csv",
    "3d2a409dc8bdf620876bb7257faf4996df29a19dd0244d0b4a6a8064c306cded",
)
PHARMABENCH_LOGD = PublicFile(
    "PharmaBench's logD values",
    *_NIU,
    "data/final_datasets/logd_reg_final_data.csv",
    "501d3fd37e050ca1602f754b5890d618b618fd7c15e24b5e6c88f6f5d01cb6e9",
)
PHARMABENCH_SOLUBILITY = PublicFile(
    "PharmaBench's solubilities",
    *_NIU,
    "data/final_datasets/water_sol_reg_final_data.csv",
    "39afc80bf3f943228ef1af616de87665958ec98d5dd787f0205402e0304f838c",
)
CHEMBL = PublicFile(
    "ChEMBL's solubilities",
    "Mengjintao/SolCuration",
    "a704fada05549d7348cbc36ebfbe612318eb0563",
    "cure/chembl_cure.csv",
    "ef27d6b6308f3dbde0c8158703593520b75f2dd4a82e46d9205ec050344a65a8",
)
PKA = PublicFile(
    "the pKa values",
    "dptech-corp/Uni-pKa",
    "7cfbf6532d7e14f427abaed5859bd1001b4b6377",
    "dataset/dwar-iBond.tsv",
    "c5359e9d11afa21bfe59aa023afb8674d206440e9bf188c87de5506e1994d14d",
)
FILES = (LOGP, AZ_LOGD, PHARMABENCH_LOGD, PHARMABENCH_SOLUBILITY, CHEMBL, PKA)
