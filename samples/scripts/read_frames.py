"""Prints the name and the height of each vertex frame, and keeps the arrays in a .npz file.

python read_frames.py IN OUT
"""

import sys

import numpy as np

import oldbones

source, target = sys.argv[1:]
mesh = oldbones.load(source).models[0].meshes[0]
for name, frame in zip(mesh.frame_names, mesh.frames, strict=True):
    print(f"{name} {np.ptp(frame[:, 2]):.1f}")
np.savez(target, frames=mesh.frames, triangles=mesh.triangles, names=mesh.frame_names)
