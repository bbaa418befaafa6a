# `make api` builds this from the docstrings. It reads the source, and imports none of it.
site_name: corefnn API reference
docs_dir: pages
site_dir: ../../build/api
use_directory_urls: false # so that it works from disk
theme:
  name: readthedocs
  highlightjs: false # which would be fetched from another site
markdown_extensions:
  - pymdownx.superfences
plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [../..]
          options:
            allow_inspection: false
            docstring_section_style: list
            # The last two hide Lightning's hooks, and the methods that only corefnn itself calls.
            filters: ["!^_", "^__call__$", "^__init__$", "!^(on|configure)_", "!^(from_config|credited|losses|pipe_quietly)$"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
