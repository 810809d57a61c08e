"""The gender study's sentences, tables and figures."""
