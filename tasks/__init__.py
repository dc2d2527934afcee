"""The built-in tasks: sources, curation, frozen id lists and data cards."""
