"""Changes a model's clips. It reads them with the exporter and writes them with the importer."""
