"""Lists the repair of each finding that can be mended without a choice of the artist's."""

from ....scene.culprits import Repair
from . import clips, floors, hierarchy, kinds, meshes, values

_SET_UP = Repair(
    "Add the dummies, lights and clips that the game looks for in this kind of model",
    kinds.calling("nwn_set_up"),
)
_MAKE_WALKMESH = Repair(
    "Make a walkmesh from the model's shape, so that the game knows where creatures can stand",
    kinds.calling("nwn_make_walkmesh"),
)

REPAIRS = {
    "hooks": _SET_UP,
    "door-clips": _SET_UP,
    "tile-lights": _SET_UP,
    "no-walkmesh": _MAKE_WALKMESH,
    "no-shadow": Repair(
        "Give the bones undrawn meshes that cast the creature's shadow",
        kinds.calling("nwn_make_shadows"),
    ),
    "bones": Repair("Have export split each skin into pieces of 17 bones", kinds.split_skins),
    "animation-scale": Repair(
        "Scale the inherited clips so that the feet stand on the ground", kinds.fit_animation_scale
    ),
    "classification": Repair("Set the classification of this kind of model", kinds.classify),
    "name-length": Repair(
        "Cut the node's name to 31 bytes", hierarchy.shorten_name, hierarchy.has_long_name
    ),
    "same-name": Repair("Number the later ones of that name", hierarchy.number_namesakes),
    "orphan": Repair("Parent the node to the root, where it is", hierarchy.adopt),
    "parent": Repair("Parent the node to the next one up, where it is", hierarchy.lift),
    "tile-dummy": Repair(
        "Hang what moves under the dummy that the game animates", hierarchy.hang_under_tile_dummy
    ),
    "rest-rotation": Repair(
        "Give the joints the axes that the supermodel's clips need. Nothing moves at rest",
        hierarchy.straighten_joints,
    ),
    "robe-rotation": Repair(
        "Put the node's rotation into its vertices and children", hierarchy.apply_rotation
    ),
    "emitter-target": Repair("Add a reference node a metre along the beam", hierarchy.add_target),
    "emitter-mode": Repair("Take the most alike of the game's words", values.choose_modes),
    "emitter-grid": Repair("Show the whole texture on each particle", values.set_grid),
    "emitter-negative": Repair("Drop the minus signs", values.drop_signs),
    "lightning": Repair("Lower the birthrate to 9", values.calm_lightning),
    "light": Repair("Give the light a radius of 5 m, or a priority from 1 to 5", values.mend_light),
    "dangly": Repair("Set a period and a displacement that sway gently", values.mend_dangly),
    "render-hint": Repair("Tell the game that there is a normal map", values.set_render_hint),
    "black": Repair("Make the diffuse and ambient colours white", values.whiten),
    "weights": Repair("Keep each vertex's four largest weights, adding up to 1", meshes.normalise),
    "shadow-edges": Repair("Part the faces at those edges", meshes.split_crowded_edges),
    "uv-range": Repair("Set those coordinates to 0", meshes.clear_junk_uvs),
    "transtime": Repair("Blend in for at most half of the clip", clips.mend_transtime),
    "animroot": Repair("Let the clip move the whole model", clips.root_at_model),
    "keys-past-end": Repair("Lengthen the clip to its last key", clips.lengthen),
    "clip-length": Repair("Lengthen the clip to one frame", clips.lengthen),
    "open-loop": Repair("Make the loop end as it starts", clips.close_loop),
    "bezier": Repair("Key the clip 30 times a second, blending straight", clips.resample),
    "position-keys": Repair(
        "Delete the position keys of joints that no clip moves", clips.drop_position_keys
    ),
    "walkmesh-name": Repair("Give the node the name that the game looks for", floors.rename),
    "walkmesh-collapsed": Repair("Delete the faces that have no size", floors.delete_collapsed),
    "walkmesh-outside": Repair("Cut the walkmesh off at the tile's edges", floors.cut_to_tile),
    "walkmesh-edge": Repair("Move vertices near the tile's edge onto it", floors.snap_to_border),
    "walkmesh-down": Repair("Flip the walkable faces that point down", floors.flip_up),
    "walkmesh-crack": Repair("Give faces that touch the same vertices", floors.close_cracks),
}
