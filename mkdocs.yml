site_name: Lab GPU tutorials
theme:
  name: material
  font: false # no request to an outside host
  features: [content.code.copy, content.tabs.link, navigation.footer]
plugins:
  - search
  - pooldocs
nav:
  - index.md
  - pool.md
  - Tutorials:
      - setup.md
      - gpu-job.md
      - matlab.md
      - many-jobs.md
      - monitoring.md
      - operating.md
      - slurm-job.md
      - cwl.md
  - status.md
