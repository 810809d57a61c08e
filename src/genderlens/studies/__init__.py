"""One folder for each study. The packages below this one name no study and no step."""
