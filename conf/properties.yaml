# What `bench data add` and `bench data audit` know of a property. A set whose values convert to
# `unit` gets that property, unless its file or --property names another.
properties:
  solubility:
    unit: log mol/L
    metric: rmse
    tolerance: 0.5
    possible: [-30, 2.5]  # a value outside is rejected
    usual: [-13, 1.75]  # one outside is flagged: water itself is 55 mol/L
    median: [-9, 0.7]  # a median outside shows a wrong unit
    words: 'solub\w*|\w?sol|log ?s\w?|s0?|kinetic|thermodynamic|intrinsic'
    solvent: water
  melting_point:
    unit: K
    metric: mae
    tolerance: 30
    possible: [1, 4500]
    usual: [70, 800]
    median: [170, 620]
    words: 'melt\w*|m ?pt?|tm'

# Words for other things that are measured as a concentration or a temperature.
other_quantities: >-
  p?[a-z]{1,2}[59]0|p?k[adi]|pchembl|mic|cmc|potency|activity|affinity|inhibition|clearance|cmax|log ?[pd]|boiling|b ?pt?|flash|glass|tg|decomposition|sublimation|freezing

# The first name of each stands for the others.
solvents:
  - [water, h2o, aqueous, aq, pure water, distilled water, deionized water, deionised water]
  - [methanol, meoh]
  - [ethanol, etoh]
  - [propanol, 1-propanol, n-propanol]
  - [isopropanol, 2-propanol, ipa]
  - [butanol, 1-butanol, n-butanol]
  - [octanol, 1-octanol, n-octanol]
  - [dmso, dimethyl sulfoxide]
  - [dmf, dimethylformamide]
  - [acetonitrile, mecn, acn]
  - [acetone]
  - [ethyl acetate, etoac]
  - [thf, tetrahydrofuran]
  - [chloroform, chcl3]
  - [dichloromethane, dcm]
  - [toluene]
  - [benzene]
  - [hexane, n-hexane]
  - [heptane, n-heptane]
  - [cyclohexane]
buffers: [pbs, buffer, phosphate buffer, saline, fassif, fessif, fassgf, sgf, sif]
