plugins:
  - search
  - macros: {include_yaml: [inventory.yml], include_dir: ., on_error_fail: true, on_undefined: strict}
markdown_extensions: [admonition, attr_list, pymdownx.highlight, pymdownx.superfences]
