# MOLAN's best set, as its section 3.5 describes it: molan+ecfp_counts+e3fp+dft.
defaults:
  - molan
  - ecfp_counts
  - e3fp
  - dft
