"""The answers that open the report, and their figures."""
