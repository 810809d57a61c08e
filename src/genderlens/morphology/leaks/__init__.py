"""Agreement that survives lemmatisation: its repair, which is the condition `neutral`, and its audit."""
