"""Computes stages: one in this process, or the whole graph through Prefect and Dask."""
