"""Structures: parsing, identity and similarity."""
