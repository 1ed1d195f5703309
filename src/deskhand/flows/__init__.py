"""Flows: steps kept in a YAML file. `reading` checks one whole, and `running` carries it out."""
