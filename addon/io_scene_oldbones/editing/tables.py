"""Takes a clip's tables, and the links into it, through one of the core's changes of timing."""

from bpy.types import Action, Scene

from oldbones import _core, _parts

from ..scene import clip_links, models, settings
from ..scene.models import SceneModel


class Tables:
    """Holds them as they are now, so it must be made before the Action changes."""

    def __init__(self, scene: Scene, model: SceneModel, action: Action) -> None:
        self.format, self.action = model.format, action
        self.numbering = numbering = clip_links.Numbering.of(model)
        self.own = clip_links.without_keys(action, numbering, scene)
        self._leading = clip_links.leading_to(action, numbering)
        models.require_local(*self._leading)
        #: These clips lead into the edited one. They come last in the model that the core edits.
        self.others = [clip_links.without_keys(each, numbering, scene) for each in self._leading]

    def as_document(self) -> _core.Handle:
        """Returns a model without keys, whose first clip is the one to edit."""
        model = _parts.Model(name="", clips=[self.own, *self.others])
        return _core.to_handle(_parts.Document(format=self.format, models=[model]))

    def write(self, clips: list[_parts.Clip], index: int = 0) -> None:
        """Writes them from the edited clips. The Action must have its new range and rate."""
        settings.write(self.action, clips[index].attributes)
        clip_links.write(self.action, clips[index], self.numbering)
        edited = clips[len(clips) - len(self.others) :]
        for action, before, after in zip(self._leading, self.others, edited, strict=True):
            if (before.attributes, before.events) != (after.attributes, after.events):
                clip_links.write(action, after, self.numbering)
