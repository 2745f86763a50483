"""The bundled problems: ordinary plugins that use only the public API of `backtrack`."""
