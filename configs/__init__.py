"""A YAML file per packaged checkpoint and per row of a paper's table."""
