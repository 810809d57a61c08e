"""params.yaml: its schema, and how it is read, checked and edited."""
