# scripts/build-manual gathers the pages from docs/, and then runs MkDocs.
site_name: sixdock
docs_dir: build/manual-pages
site_dir: build/manual
use_directory_urls: false  # So that it opens from disk.

theme:
  name: material
  font: false  # It asks nothing of the network.
  palette: {primary: teal, accent: teal}
  features: [navigation.sections, navigation.footer, content.code.copy]
extra_css: [style.css]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 2}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: |
  *.*.md
  LICENSE.md
  /benchmarks/

nav:
  - Overview: index.md
  - install.md
  - Examples: examples/README.md
  - Maps:
      - fitting.md
      - flexible-fitting.md
      - assembling.md
      - screening.md
      - map-in-map.md
      - A notebook: examples/fit_a_prediction.ipynb.md
  - Cross-links:
      - docking.md
      - checking.md
      - link-tables.md
  - Answers:
      - doubt.md
      - results.md
      - methods.md
      - accuracy.md
      - performance.md
      - architecture.md
  - Ways to run it:
      - drop-ins.md
      - python.md
      - cpp.md
      - gpu.md
      - clusters.md
      - containers.md
      - pipeliner.md
  - Reference:
      - reference/commands.md
      - inputs.md
      - reference/python.md
      - reference/cpp.md
      - reference/formats.md
      - CHANGELOG.md
      - CONTRIBUTING.md
