"""Tables in any format: delimited text, JSON, Parquet and xlsx."""
