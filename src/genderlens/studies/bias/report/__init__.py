"""The bias study's sentences, tables and figures."""
