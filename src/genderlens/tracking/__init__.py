"""MLflow: what a run holds, and how results are published, once each."""
