"""A model as it is held in a .blend file. The importer and the exporter both build on this."""
