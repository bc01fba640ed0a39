"""PyYAML's loader as `parse_yaml` needs it. It stands apart because importing PyYAML is slow."""

from typing import Any

import yaml

_MAX_MERGED_TABLES, _MAX_MERGED_KEYS = 10, 100  # A merge copies, so a small file could otherwise fill the memory.
_BaseLoader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML can be built without its C part.


class TextLoader(_BaseLoader):  # type: ignore[misc]
    """Every scalar is text and tags mean nothing, but `<<` merges as usual."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        named = [(key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
        mapping = {key.value: self.construct_object(value, deep) for key, value in named}
        merged = mapping.pop("<<", [])
        for base in merged[:_MAX_MERGED_TABLES] if isinstance(merged, list) else [merged]:
            if isinstance(base, dict) and len(base) <= _MAX_MERGED_KEYS:
                mapping = base | mapping
        return mapping
