format: 1
pools:
  lab:
    scheduler: htcondor
    version: 25.14.1
    divide: 2
    environments:
      pytorch: {python: /shared/envs/pytorch/bin/python, torch: 2.8.0+cu126}
    hosts:
