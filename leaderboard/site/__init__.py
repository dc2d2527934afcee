"""The static site. `build.build_site` makes it."""
