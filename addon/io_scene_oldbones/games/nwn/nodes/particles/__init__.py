"""Shows emitters' particles, without a simulation, so that any frame can be shown at once.

Each emitter has a Curves object with a point for each frame, on which `history` notes what the
emitter does then. The shared node group of `tree` makes the living particles from those points.
"""
