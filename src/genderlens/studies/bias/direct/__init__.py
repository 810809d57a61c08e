"""The commands `bias` and `passages`, which the Python API shares. They need no workspace and run no stages."""
