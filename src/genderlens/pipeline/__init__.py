"""Settings, datasets, stages, DVC, Prefect, MLflow and the workspace."""
