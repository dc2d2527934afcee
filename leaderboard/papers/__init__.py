"""Published figures, and our reproductions of them."""
