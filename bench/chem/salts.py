"""Counter-ions and solvents, ranked by how unlikely each is to be the compound that was meant."""

from enum import IntEnum, auto


class Rank(IntEnum):
    WATER = auto()
    INORGANIC = auto()
    SOLVENT = auto()
    STRONG_ACID = auto()
    # Listed salt formers.
    COMMON_ACID = auto()
    COMMON_BASE = auto()
    ACTIVE_ACID = auto()  # aromatic, fatty or a vitamin: often the point of its salt
    # Unlisted components, by their groups.
    SMALL_NEUTRAL = auto()
    PLAIN_AMINE = auto()  # saturated, with nothing but alcohols and ethers beside it
    PLAIN_ACID = auto()  # without nitrogen
    COMPOUND = auto()


# Written neutral and without stereochemistry: they are matched by skeleton. A component without
# carbon is inorganic without being listed.
RANKED_SMILES = {
    Rank.WATER: {"water": "O"},
    Rank.INORGANIC: {
        "carbonic": "OC(O)=O",
        "cyanide": "C#N",
        "cyanic": "OC#N",
        "thiocyanic": "SC#N",
    },
    Rank.SOLVENT: {
        "acetone": "CC(C)=O",
        "acetonitrile": "CC#N",
        "anisole": "COc1ccccc1",
        "benzene": "c1ccccc1",
        "butanol": "CCCCO",
        "butanone": "CCC(C)=O",
        "carbon tetrachloride": "ClC(Cl)(Cl)Cl",
        "chloroform": "ClC(Cl)Cl",
        "cyclohexane": "C1CCCCC1",
        "dichloromethane": "ClCCl",
        "diethyl ether": "CCOCC",
        "dimethyl sulfoxide": "CS(C)=O",
        "dimethylacetamide": "CN(C)C(C)=O",
        "dimethylformamide": "CN(C)C=O",
        "dioxane": "C1COCCO1",
        "ethanol": "CCO",
        "ethyl acetate": "CCOC(C)=O",
        "ethylene glycol": "OCCO",
        "formamide": "NC=O",
        "heptane": "CCCCCCC",
        "hexane": "CCCCCC",
        "isopropanol": "CC(C)O",
        "isopropyl acetate": "CC(C)OC(C)=O",
        "methanol": "CO",
        "methyl tert-butyl ether": "COC(C)(C)C",
        "methylpyrrolidone": "CN1CCCC1=O",
        "nitromethane": "C[N+]([O-])=O",
        "propanol": "CCCO",
        "propylene glycol": "CC(O)CO",
        "tert-butanol": "CC(C)(C)O",
        "tetrahydrofuran": "C1CCOC1",
        "toluene": "Cc1ccccc1",
    },
    Rank.STRONG_ACID: {
        "besylate": "OS(=O)(=O)c1ccccc1",
        "bistriflimide": "FC(F)(F)S(=O)(=O)NS(=O)(=O)C(F)(F)F",
        "camsylate": "CC1(C)C2CCC1(CS(O)(=O)=O)C(=O)C2",
        "closylate": "OS(=O)(=O)c1ccc(Cl)cc1",
        "edisylate": "OS(=O)(=O)CCS(O)(=O)=O",
        "esylate": "CCS(O)(=O)=O",
        "ethyl sulfate": "CCOS(O)(=O)=O",
        "isethionate": "OCCS(O)(=O)=O",
        "mesylate": "CS(O)(=O)=O",
        "methyl sulfate": "COS(O)(=O)=O",
        "napadisylate": "OS(=O)(=O)c1cccc2c1cccc2S(O)(=O)=O",
        "napsylate": "OS(=O)(=O)c1ccc2ccccc2c1",
        "picrate": "Oc1c(cc(cc1[N+]([O-])=O)[N+]([O-])=O)[N+]([O-])=O",
        "tetraphenylborate": "c1ccccc1[B-](c1ccccc1)(c1ccccc1)c1ccccc1",
        "tosylate": "Cc1ccc(cc1)S(O)(=O)=O",
        "triflate": "OS(=O)(=O)C(F)(F)F",
        "trifluoroacetate": "OC(=O)C(F)(F)F",
    },
    Rank.COMMON_ACID: {
        "acetate": "CC(O)=O",
        "adipate": "OC(=O)CCCCC(O)=O",
        "aspartate": "NC(CC(O)=O)C(O)=O",
        "citrate": "OC(=O)CC(O)(CC(O)=O)C(O)=O",
        "cyclamate": "OS(=O)(=O)NC1CCCCC1",
        "formate": "OC=O",
        "fumarate and maleate": "OC(=O)C=CC(O)=O",
        "gluceptate": "OCC(O)C(O)C(O)C(O)C(O)C(O)=O",
        "gluconate": "OCC(O)C(O)C(O)C(O)C(O)=O",
        "glucuronate": "OC1OC(C(O)=O)C(O)C(O)C1O",
        "glutamate": "NC(CCC(O)=O)C(O)=O",
        "glutarate": "OC(=O)CCCC(O)=O",
        "glycolate": "OCC(O)=O",
        "hippurate": "OC(=O)CNC(=O)c1ccccc1",
        "lactate": "CC(O)C(O)=O",
        "lactobionate": "OCC(O)C(OC1OC(CO)C(O)C(O)C1O)C(O)C(O)C(O)=O",
        "lauryl sulfate": "CCCCCCCCCCCCOS(O)(=O)=O",
        "malate": "OC(CC(O)=O)C(O)=O",
        "malonate": "OC(=O)CC(O)=O",
        "mandelate": "OC(C(O)=O)c1ccccc1",
        "mucate": "OC(=O)C(O)C(O)C(O)C(O)C(O)=O",
        "orotate": "OC(=O)C1=CC(=O)NC(=O)N1",
        "oxalate": "OC(=O)C(O)=O",
        "pamoate": "OC(=O)c1cc2ccccc2c(Cc2c(O)c(cc3ccccc23)C(O)=O)c1O",
        "propionate": "CCC(O)=O",
        "saccharinate": "O=C1NS(=O)(=O)c2ccccc12",
        "succinate": "OC(=O)CCC(O)=O",
        "tartrate": "OC(C(O)C(O)=O)C(O)=O",
        "teoclate": "Cn1c2nc(Cl)[nH]c2c(=O)n(C)c1=O",
        "xinafoate": "OC(=O)c1ccc2ccccc2c1O",
    },
    Rank.COMMON_BASE: {
        "arginine": "NC(CCCNC(N)=N)C(O)=O",
        "benzathine": "c1ccccc1CNCCNCc1ccccc1",
        "choline": "C[N+](C)(C)CCO",
        "cyclohexylamine": "NC1CCCCC1",
        "deanol": "CN(C)CCO",
        "dicyclohexylamine": "C1CCCCC1NC1CCCCC1",
        "diethylamine": "CCNCC",
        "dimethylamine": "CNC",
        "diolamine": "OCCNCCO",
        "epolamine": "OCCN1CCCC1",
        "erbumine": "CC(C)(C)N",
        "ethylenediamine": "NCCN",
        "guanidine": "NC(N)=N",
        "isopropylamine": "CC(C)N",
        "lysine": "NCCCCC(N)C(O)=O",
        "meglumine": "CNCC(O)C(O)C(O)C(O)CO",
        "morpholine": "C1COCCN1",
        "olamine": "NCCO",
        "piperazine": "C1CNCCN1",
        "pyridine": "c1ccncc1",
        "tetrabutylammonium": "CCCC[N+](CCCC)(CCCC)CCCC",
        "tetramethylammonium": "C[N+](C)(C)C",
        "triethylamine": "CCN(CC)CC",
        "trolamine": "OCCN(CCO)CCO",
        "tromethamine": "NC(CO)(CO)CO",
    },
    Rank.ACTIVE_ACID: {
        "ascorbate": "OCC(O)C1OC(=O)C(O)=C1O",
        "benzoate": "OC(=O)c1ccccc1",
        "nicotinate": "OC(=O)c1cccnc1",
        "oleate": "CCCCCCCCC=CCCCCCCCC(O)=O",
        "palmitate": "CCCCCCCCCCCCCCCC(O)=O",
        "salicylate": "OC(=O)c1ccccc1O",
        "stearate": "CCCCCCCCCCCCCCCCCC(O)=O",
    },
}
