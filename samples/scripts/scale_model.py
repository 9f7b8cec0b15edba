"""Makes a model FACTOR times as large, in all its clips.

python scale_model.py IN FACTOR OUT
"""

import sys

import numpy as np

import oldbones

source, factor, target = sys.argv[1], float(sys.argv[2]), sys.argv[3]
document = oldbones.load(source)
document.models[0].transform(np.diag([factor, factor, factor, 1]))
for warning in document.save(target):
    print(warning, file=sys.stderr)
