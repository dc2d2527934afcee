"""Report folders: one page, its figures, and the CSV tables behind them."""
