"""Reading and writing files, downloads, units and splits."""
