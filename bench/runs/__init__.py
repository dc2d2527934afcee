"""The path of one run, from a composed config to a record."""
