"""Tables, the static site and the reference records."""
