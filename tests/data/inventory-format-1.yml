format: 1
example: true
pools:
  lab:
    scheduler: htcondor
    version: 25.14.1
    updated: 2026-11-20
    login: submit.lab.example
    manager: cm.lab.example
    divide: 2
    glibc: 2.36
    environments:
      pytorch: {python: /shared/envs/pytorch/bin/python, torch: 2.8.0+cu126, python_version: 3.11}
      own: {python: /shared/envs/own/bin/python, torch: 2.9.0a0+git1234, architectures: sm_75 compute_75, cuda: 12.6}
    software:
      matlab: {release: R2025b, runtime: /shared/matlab/R2025b}
      cwltool: {version: 3.3.20260925135507, path: /shared/bin/cwltool}
    hosts:
      gpu-a:
        cpus: 16
        memory: 64 GiB
        driver: 560.35.03
        gpus:
          - {name: NVIDIA GeForce GTX 1080, memory: 8192 MiB, uuid: GPU-1a2b3c4d-1111-4aaa-8bbb-000000001080}
          - {name: NVIDIA GeForce GT 1030, capability: 6.1, exclude: drives the console}
      gpu-b: {repeat: 3, glibc: 2.31, gpus: [{name: NVIDIA TITAN RTX}]}
      cpu-a: {}
  campus:
    scheduler: slurm
    hosts:
      k80-01:
        partitions: [K80q]
        driver: 470.256.02
        gpus: [{name: Tesla K80, gres: k80, count: 2}]
