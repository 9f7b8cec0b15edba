"""Holds a model in a .blend file. The importer and the exporter both build on this."""
