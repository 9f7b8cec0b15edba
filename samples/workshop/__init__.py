"""The shapes, paint and motion of our sample models. make_samples.py turns them into files."""
