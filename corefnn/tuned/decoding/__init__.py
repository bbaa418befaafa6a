"""From the network's scores on pairs to entities that make sense as wholes. Plain Python, over a few options each."""
