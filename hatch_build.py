"""Gives the package its dependencies, less llvmlite on Alpine. It has no wheel there, and no marker can say so."""

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, object]) -> None:
        on_musl = any(tag.startswith("musllinux") for tag in tags.platform_tags())
        wanted = self.config["dependencies"]
        metadata["dependencies"] = [it for it in wanted if not (on_musl and it.startswith("llvmlite"))]
