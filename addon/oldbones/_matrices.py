"""Converts between matrices, which are in rows, and rotations, which are x, y, z, w."""

import numpy as np

from ._parts import Array


def matrix_of(axes: Array, offset: Array | float = 0) -> Array:
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = axes, offset
    return matrix


def quaternion_of(axes: Array) -> Array:
    """Returns a rotation as x, y, z, w. It is the vector that this form takes furthest."""
    form = np.empty((4, 4))
    form[:3, :3], form[3, 3] = axes + axes.T - np.trace(axes) * np.identity(3), np.trace(axes)
    form[3, :3] = form[:3, 3] = (axes - axes.T)[[2, 0, 1], [1, 2, 0]]
    vector = np.linalg.eigh(form)[1][:, -1]
    return np.asarray(vector if vector[3] >= 0 else -vector)


def turning(rotation: Array) -> Array:
    """Returns the matrix that turns a quaternion further by that one."""
    x, y, z, w = rotation
    return np.array([[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]])


def composed(translation: Array, rotation: Array, scale: Array) -> Array:
    """Returns the matrix of a node's values, or one for each row of them."""
    x, y, z, w = (rotation / np.linalg.norm(rotation, axis=-1, keepdims=True)).T
    cross = np.array([[0 * x, z, -y], [-z, 0 * x, x], [y, -x, 0 * x]]).T
    axes = np.identity(3) + 2 * (w[..., None, None] * cross + cross @ cross)
    matrix = np.zeros((*np.shape(w), 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3] = axes * scale[..., None, :], translation
    matrix[..., 3, 3] = 1
    return matrix


def decomposed(matrix: Array) -> tuple[Array, Array, Array]:
    """Returns the translation, the nearest rotation and the scale. A mirror's is all below 0."""
    axes = matrix[:3, :3]
    scale = np.linalg.norm(axes, axis=0) * (-1 if np.linalg.det(axes) < 0 else 1)
    return matrix[:3, 3], quaternion_of(axes / np.where(scale == 0, 1, scale)), scale
