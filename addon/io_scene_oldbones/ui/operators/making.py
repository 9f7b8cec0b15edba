"""Makes a game's model of the selection, and fits it to the size of its kind."""

from bpy.props import EnumProperty
from bpy.types import ID, Context, Menu

from oldbones import Error

from ...scene import models, registry, sizes, trees
from .base import Editing, Showing


def game_label(kind: registry.Kind) -> str:
    """Returns the game's name, without the extension that tells one of its formats."""
    return registry.targets()[kind.format].label.partition(" (")[0]


def _offer(kind: registry.Kind) -> str:
    return f"Set it up and check it as the game expects of the kind {kind.label}"


def make_operator() -> type:
    """Makes the operator, whose choices are known only once the games are in the registry."""
    kinds = registry.kinds()
    games = {
        kind.game: (kind.game, game_label(kind), f"Make it for {game_label(kind)}")
        for kind in kinds
    }
    offered = {kind.identifier: (kind.identifier, kind.label, _offer(kind)) for kind in kinds}

    class OLDBONES_OT_make_model(Showing):
        """Turn the selection into a model of this game, with that game's panels and checks"""

        bl_idname = "oldbones.make_model"
        bl_label = "Make Game Model"

        game: EnumProperty(
            name="Game",
            description="The game whose panels, checks and format it gets",
            items=list(games.values()),
        )
        kind: EnumProperty(
            name="Kind",
            description="What it is in the game, which decides its size, origin and clips",
            items=[("USUAL", "Usual", "The game's first kind"), *offered.values()],
            options={"SKIP_SAVE"},
        )

        def run(self, context: Context) -> list[str]:
            from ...editing import making

            own = [kind for kind in kinds if kind.game == self.game]
            kind = next((each for each in own if self.kind in ("USUAL", each.identifier)), None)
            if not kind:
                known = ", ".join(each.identifier for each in own)
                raise Error(f"{games[self.game][1]} has no kind {self.kind}; it has {known}")
            if tree := trees.set_up_for(context, kind.format):
                self.inform(
                    f'"{tree.name}" is set up for the game already, and exports as it is; '
                    "to edit it with these panels, export it and import that file"
                )
                return []
            model = making.make(context, kind)
            if context.view_layer.objects.active not in model.objects:
                models.make_active(context, model)
            if misfit := sizes.misfit(model):
                self.inform(f"{misfit}; the sidebar's Fit to Kind scales it for the game")
            return kind.set_up(context, model) if kind.set_up else []

    return OLDBONES_OT_make_model


class OLDBONES_MT_make_model(Menu):
    """Turn the selection into a model of a game, with that game's panels and checks"""

    bl_label = "Make Game Model"

    def draw(self, _: Context) -> None:
        row, columns = self.layout.row(), {}
        for kind in registry.kinds():
            if kind.game not in columns:
                columns[kind.game] = row.column()
                columns[kind.game].label(text=game_label(kind))
                columns[kind.game].separator()
            button = columns[kind.game].operator("oldbones.make_model", text=kind.label)
            button.game, button.kind = kind.game, kind.identifier


class OLDBONES_OT_fit_model(Editing):
    """Set the model's Scale so that the game gets it at the usual size of its kind"""

    bl_idname = "oldbones.fit_model"
    bl_label = "Fit to Kind"

    def changed(self, model: models.SceneModel) -> list[ID | None]:
        return [model.collection]

    def run(self, context: Context) -> None:
        sizes.fit(models.require_active(context))
