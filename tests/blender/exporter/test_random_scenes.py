"""Random scenes arrive in each format as Blender shows them. OLDBONES_EXAMPLES sets how many."""

import os
import random

import bpy
import pytest
import scene
import shown
import studio

SEEDS = range(int(os.environ.get("OLDBONES_EXAMPLES", "12")))


class RandomScene:
    """Has one clip of a second. With `is_rigid` its parts only turn, as Tomb Raider's do."""

    def __init__(self, seed, is_rigid):
        self.random, self.is_rigid = random.Random(seed), is_rigid
        fps = self.random.choice([12, 24, 25, 30, 60])
        scene.set_fps(fps)
        stage = bpy.context.scene
        self.start = stage.frame_start = self.random.choice([0, 1, 10])
        self.end = stage.frame_end = self.start + fps
        stage.unit_settings.scale_length = self.random.choice([1, 1, 0.5, 3])
        self.items = []
        self.rig = self.add_rig() if self.random.random() < 0.5 else None
        for index in range(self.random.randint(1, 4)):
            self.items.append(self.add_item(f"part{index}"))
        # Something always moves, and never back to where it began.
        root = studio.link("root")
        for item in [each for each in stage.objects if each != root and not each.parent]:
            item.parent = root
        studio.key(root, "location", (self.start, (0, 0, 0)), (self.end, self.vector(0.3, 0.6)))
        self.options = self.layer(root) if self.random.random() < 0.35 else {}
        stage.frame_set(self.random.randint(self.start, self.end))

    def vector(self, low, high):
        return [self.random.uniform(low, high) for _ in range(3)]

    def key(self, holder, name, value):
        middle = self.random.randint(self.start + 1, self.end - 1)
        studio.key(holder, name, *((frame, value()) for frame in (self.start, middle, self.end)))

    def turn(self, holder):
        holder.rotation_mode = self.random.choice(["XYZ", "ZXY", "QUATERNION"])
        if holder.rotation_mode == "QUATERNION":
            self.key(holder, "rotation_quaternion", lambda: (1, *self.vector(-0.5, 0.5)))
        else:
            self.key(holder, "rotation_euler", lambda: self.vector(-1, 1))

    def add_rig(self):
        rig = studio.walker(ik=self.random.random() < 0.5)
        bpy.data.batch_remove(bpy.data.actions)
        rig.location, rig.rotation_euler = self.vector(-1, 1), self.vector(-1, 1)
        rig.scale = [self.random.choice([1, 0.5, -1])] * 3
        for name in self.random.sample(["hips", "thigh.L", "shin.R"], 2):
            self.turn(rig.pose.bones[name])
        return rig

    def add_item(self, name):
        item, chance = studio.prisms(name, self.vector(-0.3, 0.3)), self.random.random
        item.location, item.rotation_euler = self.vector(-1, 1), self.vector(-2, 2)
        if self.rig and chance() < 0.4:
            item.parent, item.parent_type, item.parent_bone = self.rig, "BONE", "thigh.L"
        elif self.items and chance() < 0.7:
            item.parent = self.random.choice(self.items)
        item.scale = [self.random.choice([1, 1, 1.5, -1])] * 3
        steps = [self.turn, self.drive, self.aim, self.mirror]
        if not self.is_rigid:
            item.scale.x *= self.random.choice([1, 1, 2])
            steps += [self.slide, self.grow, self.morph, self.wave, self.cage, self.thicken]
        for step in self.random.sample(steps, self.random.randint(0, 3)):
            step(item)
        return item

    def drive(self, item):
        item.driver_add("delta_rotation_euler", 2).driver.expression = f"frame / {self.end}"

    def aim(self, item):
        target = studio.link("target")
        self.key(target, "location", lambda: self.vector(6, 9))
        item.constraints.new("DAMPED_TRACK").target = target

    def mirror(self, item):
        item.modifiers.new("Mirror", "MIRROR")

    def slide(self, item):
        self.key(item, "location", lambda: self.vector(-1, 1))

    def grow(self, item):
        self.key(item, "scale", lambda: self.vector(0.5, 2))

    def morph(self, item):
        self.key(studio.shape_key(item), "value", self.random.random)

    def wave(self, item):
        item.modifiers.new("Wave", "WAVE").speed = 0.5 / (self.end - self.start)

    def cage(self, item):
        self.key(studio.lattice_around(item), "location", lambda: self.vector(-0.3, 0.3))

    def thicken(self, item):
        item.modifiers.new("Thick", "SOLIDIFY")

    def layer(self, root):
        """Plays the root's motion through the NLA, with a second strip added to it."""
        studio.push_down(root, self.start)
        studio.key(root, "rotation_euler", (0, (0, 0, 0)), (10, self.vector(0, 1)))
        studio.push_down(root, self.start, blend_type="ADD", scale=self.random.uniform(0.5, 2))
        bpy.context.scene.timeline_markers.new("clip", frame=self.start)
        return {"clip_source": "MARKERS"}


@pytest.mark.parametrize("format", shown.TARGETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_scene_arrives_as_blender_shows_it(seed, format, tmp_path):
    made = RandomScene(seed, is_rigid=format == "wad2")
    document, _ = shown.export(format, tmp_path, **made.options)
    assert [shown.seconds_of(clip, format) for clip in document.models[0].clips] == [1]
    assert shown.error(document, format, made.start, made.end) < shown.TARGETS[format].tolerance
