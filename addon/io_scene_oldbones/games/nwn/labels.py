"""Says what each keyword does in the game, for the labels and tooltips of its property."""

# ruff: noqa: E501 (each keyword has one row)

from typing import NamedTuple


class Label(NamedTuple):
    name: str
    tooltip: str
    #: Sliders stay between these. A file's or a typed value may lie outside.
    most: float = 1
    least: float = 0
    subtype: str = "NONE"


_UNSEEN = "The game reads it, but shows no change"
_SHARE = (1, 0, "FACTOR")
_COLOUR = (1, 0, "COLOR_GAMMA")

# fmt: off
LABELS = {
    "supermodel": Label("Supermodel", "The model whose clips this one also plays, such as a_ba"),
    "classification": Label("Classification", "What the game uses it as. Placeables are Character"),
    "ignorefog": Label("Ignore Fog", "The area's fog does not cover it"),
    "animationscale": Label("Animation Scale", "Multiplies the positions in the supermodel's clips, to fit a larger or smaller body", 10),
    "animroot": Label("Root Node", "The clip moves only this node and those below it, over any other clip"),
    "transtime": Label("Blend In (s)", "How long the game takes to blend from the last clip into this one", 2),

    "renderhint": Label("Render Hint", "NormalAndSpecMapped has the game work out the tangents that a normal map needs"),
    "materialname": Label("Material File", "The MTR file that gives its shaders and maps, without the extension"),
    "diffuse": Label("Diffuse", "Tints the texture where lights fall on it", 1, 0, "COLOR"),
    "ambient": Label("Ambient", "Tints the texture under the area's ambient light", 1, 0, "COLOR"),
    "specular": Label("Specular", "The colour of highlights. The game's own shaders take a specular map instead", 1, 0, "COLOR"),
    "shininess": Label("Shininess", "How tight highlights are. The game's own shaders take a roughness map instead", 128),
    "texture1": Label("Normal Map", "The name of the texture that bends the light, without its extension"),
    "texture2": Label("Specular Map", "The name of the texture that says where it shines, without its extension"),

    "inheritcolor": Label("Inherit Colour", "Meant to take its parent's colour; no effect is known"),
    "alpha": Label("Alpha", "How opaque the mesh is. At 0 it can't be seen", *_SHARE),
    "selfillumcolor": Label("Glow", "The mesh shows this colour even in the dark", 1, 0, "COLOR"),
    "render": Label("Render", "The game draws the mesh. One that is not drawn can still cast a shadow"),
    "shadow": Label("Shadow", "A mesh casts a shadow, and a light makes meshes cast theirs"),
    "beaming": Label("Beaming", "A tile's mesh casts shafts of light, as a forest's canopy does"),
    "transparencyhint": Label("Draw Order", "Of a tile's see-through meshes, those with higher numbers are drawn later", 9),
    "tilefade": Label("Tile Fade", "0 always shows. 1 fades when it hides the player, as a roof does. 2 is a base that shows then, and 4 fades with its neighbour", 4),
    "rotatetexture": Label("Rotate Texture", "The texture keeps its direction when the tile is turned, so that ground matches"),
    "sampleperiod": Label("Sample Period (s)", "The time between an animmesh's samples. Export works it out for each clip", 1),
    "displacement": Label("Displacement (m)", "How far the loosest vertices can swing", 1),
    "tightness": Label("Tightness", "How strongly the vertices are pulled back to rest", 20),
    "period": Label("Period", "How quickly the vertices swing back and forth", 20),

    "color": Label("Colour", "The colour of the light", 1, 0, "COLOR"),
    "radius": Label("Radius (m)", "How far the light reaches. On your own lamp, 0 takes it from the lamp's power", 30),
    "multiplier": Label("Multiplier", "Scales the light's brightness", 5),
    "shadowradius": Label("Shadow Radius (m)", "How far from the light meshes cast shadows by it", 30),
    "verticaldisplacement": Label("Shadow Height (m)", "Shadows fall as if the light were so much higher", 10, -10),
    "lightpriority": Label("Priority", "When there are too many lights, those with 1 stay and those with 5 go first", 5, 1),
    "ambientonly": Label("Ambient Only", "It lights all sides alike, from no direction"),
    "ndynamictype": Label("Dynamic", "1 for a light that moves or changes, and 0 for a fixed one", 2),
    "affectdynamic": Label("Lights Creatures", "It also lights what moves, and not only tiles"),
    "generateflare": Label("Lens Flare", "The game draws a lens flare at the light"),
    "fadinglight": Label("Fade", "It fades in and out instead of switching at once"),
    "flareradius": Label("Flare Radius (m)", "From how far the lens flare can be seen", 100),

    "refmodel": Label("Model", "The model that the game shows here. fx_ref is an empty one, for emitters to aim at"),
    "reattachable": Label("Reattachable", "The game may move it onto a spell's target"),

    "update": Label("Emit", "Fountain emits all the time, Explosion at each event named detonate, and Single keeps one particle. Lightning draws a bolt to a child reference"),
    "birthrate": Label("Birth Rate", "Particles a second, or in each explosion. Below 1 there are none, so key it to switch the emitter", 500),
    "spawntype": Label("Per Metre", "With 1, the birth rate counts for each metre that the node moves, which leaves a trail", 1),
    "lifeexp": Label("Life (s)", "How long a particle lives. Below 0 it lives for ever, with its start values", 10, -1),
    "loop": Label("Loop", "A single particle starts its life again when that is over"),
    "xsize": Label("Width (cm)", "Particles are born anywhere in a rectangle of this width, along the node's X", 1000),
    "ysize": Label("Depth (cm)", "Particles are born anywhere in a rectangle of this depth, along the node's Y", 1000),
    "blastradius": Label("Blast Radius (m)", "An explosion's gust moves danglymeshes and particles so far away", 20),
    "blastlength": Label("Blast Time (s)", "How long an explosion's gust lasts", 5),
    "velocity": Label("Speed (m/s)", "How fast particles leave along the node's Z", 20, -20),
    "randvel": Label("Random Speed (m/s)", "Each particle is up to so much faster or slower", 20),
    "spread": Label("Spread", "The full angle of the cone that particles leave in. 360 degrees is all round", 6.2832, 0, "ANGLE"),
    "mass": Label("Mass", "With 1 particles fall as stones do, with 0 they float, and below 0 they rise", 2, -2),
    "particlerot": Label("Spin (rad/s)", "How fast each particle turns", 20, -20),
    "affectedbywind": Label("Wind", "The area's wind and explosions' gusts blow the particles"),
    "bounce": Label("Bounce", "Particles bounce off the ground"),
    "bounce_co": Label("Bounciness", "How much of its upward speed a bounce leaves a particle", *_SHARE),
    "splat": Label("Splat", "A particle that has stopped lies flat on the ground, at its end size"),
    "inherit": Label("Follow Node", "Particles move and turn with the node, instead of staying in the world"),
    "inherit_part": Label("Follow Position", "Particles move with the node, but don't turn with it"),
    "inherit_local": Label("Follow Object", "Particles move with the whole creature or placeable"),
    "inheritvel": Label("Inherit Speed", "Particles start with the node's speed, and lose it over about a second"),
    "render_mode": Label("Facing", "Normal faces the camera. The others lie flat, stand upright, point along their path, join into a ribbon or stretch with speed"),
    "blend": Label("Blend", "Normal covers what is behind, as smoke does. Lighten adds light, as fire does. Punch-Through has hard edges"),
    "colorstart": Label("Start Colour", "Tints a particle at its birth", *_COLOUR),
    "colorend": Label("End Colour", "Tints a particle at the end of its life", *_COLOUR),
    "alphastart": Label("Start Alpha", "How opaque a particle is at its birth", *_SHARE),
    "alphaend": Label("End Alpha", "How opaque a particle is at the end of its life", *_SHARE),
    "sizestart": Label("Start Size (m)", "A particle's width at its birth", 10),
    "sizeend": Label("End Size (m)", "A particle's width at the end of its life", 10),
    "sizestart_y": Label("Start Height (m)", "A particle's height at its birth. With both heights 0 it is square", 10),
    "sizeend_y": Label("End Height (m)", "A particle's height at the end of its life. With both heights 0 it is square", 10),
    "blurlength": Label("Blur Length (s)", "A particle is stretched back over so much of its path", 10),
    "deadspace": Label("Dead Space", "Hides stretched particles that move nearly straight at the camera", 1),
    "m_istinted": Label("Lit", "The light at the emitter tints the particles, which otherwise glow"),
    "renderorder": Label("Draw Order", "Emitters with higher numbers are drawn later", 9),
    "texture": Label("Texture", "The name of the particles' texture, without its extension"),
    "chunkname": Label("Chunk Model", "Particles are copies of this model, and no pictures"),
    "xgrid": Label("Columns", "The texture is a grid with so many cells across", 16, 1),
    "ygrid": Label("Rows", "The texture is a grid with so many cells down", 16, 1),
    "fps": Label("Cells a Second", "How fast a particle steps through the grid's cells", 60),
    "framestart": Label("First Cell", "The first cell that a particle shows. They count from 0 at the top left", 255),
    "frameend": Label("Last Cell", "After this cell a particle shows the first again", 255),
    "random": Label("Random Start", "Each particle starts at any of those cells"),
    "p2p": Label("Aim at Child", "Particles fly to a reference node below this one. Without one the game crashes"),
    "p2p_sel": Label("Path", "With 1 particles follow a curve to the target, and else it pulls them", 2),
    "p2p_bezier2": Label("Start Handle (m)", "How far the curve runs along the emitter's Z", 10, -10),
    "p2p_bezier3": Label("End Handle (m)", "How far the curve runs along the target's Z", 10, -10),
    "combinetime": Label("Combine Time (s)", "How long a particle takes to join the curve", 10),
    "grav": Label("Pull", "How strongly the target pulls particles", 20),
    "drag": Label("Drag", "How far particles overshoot the target", 10),
    "threshold": Label("Threshold (m)", "A particle that comes so near the target ends", 5),
    "lightningdelay": Label("Delay (s)", "The time until the bolt takes a new shape", 2),
    "lightningradius": Label("Bolt Radius (m)", "How far the bolt strays from a straight line", 5),
    "lightningscale": Label("Jaggedness", "How strongly the bolt zigzags", 5),
    "twosidedtex": Label("Two-Sided", f"Meant to draw the back of particles. {_UNSEEN}"),
    "colormid": Label("Middle Colour", f"Meant for the middle of a life. {_UNSEEN}", *_COLOUR),
    "alphamid": Label("Middle Alpha", f"Meant for the middle of a life. {_UNSEEN}", *_SHARE),
    "sizemid": Label("Middle Size (m)", f"Meant for the middle of a life. {_UNSEEN}", 10),
    "sizemid_y": Label("Middle Height (m)", f"Meant for the middle of a life. {_UNSEEN}", 10),
    "percentstart": Label("Start Share", f"Meant to say when the start values hold. {_UNSEEN}", 100),
    "percentmid": Label("Middle Share", f"Meant to say when the middle values hold. {_UNSEEN}", 100),
    "percentend": Label("End Share", f"Meant to say when the end values hold. {_UNSEEN}", 100),
}
# fmt: on

# These settings have another name than their keyword.
_KEYWORDS = {
    "supermodel": "setsupermodel",
    "animationscale": "setanimationscale",
    "render_mode": "render",
}

#: Each type of node has a label and a tooltip.
TYPES = {
    "dummy": ("Dummy", "A joint, or a place where the game attaches something"),
    "trimesh": ("Mesh", "A rigid mesh"),
    "skin": ("Skin", "A mesh that bones bend, by its weights"),
    "danglymesh": ("Danglymesh", "A mesh that swings in the wind and as it moves"),
    "animmesh": ("Animmesh", "A mesh whose vertices or UVs move in clips"),
    "aabb": ("Walkmesh", "A tile's ground, which is not drawn"),
    "light": ("Light", "Lights what is around it"),
    "emitter": ("Emitter", "Sends out particles along its Z"),
    "reference": ("Reference", "Shows another model, or is an emitter's target"),
    "camera": ("Camera", "A point of view, as in the game's menus"),
}


def tooltip(name: str) -> str:
    return f"{LABELS[name].tooltip}.\nKeyword: {_KEYWORDS.get(name, name)}"
