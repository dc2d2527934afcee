"""Users' own data sets: from a file to a stored task."""
