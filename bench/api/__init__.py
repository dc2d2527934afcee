"""The Python front door. Users reach these calls as `bench.NAME`."""
