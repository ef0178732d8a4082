format: 1
pools:
  campus:
    scheduler: slurm
    environments:
      new: {python: /envs/new/bin/python, torch: 2.14.1+cu130}
      old: {python: /envs/old/bin/python, torch: 2.8.0+cu126}
    hosts:
      n01:
        partitions: [gpu, short]
        cpus: 8
        memory: 16 GiB
        driver: 580.65.06
        gpus: [{name: NVIDIA TITAN RTX, gres: titan, count: 2}]
      n02:
        partitions: [gpu]
        cpus: 16
        memory: 64 GiB
        driver: 560.35.03
        gpus: [{name: NVIDIA TITAN RTX, gres: titan, count: 4}]
      mixed:
        partitions: [gpu]
        cpus: 8
        memory: 32 GiB
        driver: 580.65.06
        gpus:
          - {name: NVIDIA GeForce GT 1030, capability: 6.1, exclude: drives the console}
          - {name: NVIDIA GeForce GTX 1080, gres: gtx1080}
          - {name: Tesla T4, gres: t4, count: 2}
      plain:
        partitions: [old]
        cpus: 4
        memory: 8 GiB
        driver: 560.35.03
        gpus: [{name: NVIDIA TITAN X (Pascal)}]
      cpu:
        partitions: [short]
        cpus: 32
        memory: 128 GiB
