# ilifu/ilifu_user_docs at de8df27.
format: 1
unchecked_docs: [/docs/news/, /docs/openstack/]
pools:
  ilifu:
    scheduler: slurm
    login: [slurm.ilifu.ac.za, slurm-login]
    transfer: transfer.ilifu.ac.za
    commands: {sinteractive: srun}
    storage:
      home: {path: /users/$USER, quota: 200 GB, backup: false}
      scratch3: {path: /scratch3/users/$USER, purge: 90 days, work: true}
      scratch3-projects: {path: /scratch3/projects, purge: 90 days}
      idia-users: {path: /idia/users/$USER, quota: 10 TB}
      cbio-users: {path: /cbio/users/$USER, quota: 10 TB}
      ilifu-users: {path: /ilifu/users/$USER, quota: 2 TB}
    qos:
      normal: {max_cpus: 1203, max_job_memory: 8723 GB}
      qos-interactive: {max_cpus: 4, max_job_memory: 28 GB, max_nodes: 1}
      jupyter: {}
      devel: {}
      a01-idia-qos: {max_cpus: 1203, max_job_memory: 8723 GB}
      a02-cbio-qos: {max_cpus: 1203, max_job_memory: 8723 GB}
      a03-dirisa-qos: {max_cpus: 1203, max_job_memory: 8723 GB}
      a04-cchem-qos: {max_cpus: 1203, max_job_memory: 8723 GB}
      highmem_qos: {}
      gpu-qos: {max_cpus: 128, max_gpus: 4, max_job_memory: 960 GB}
    partitions:
      Main: {default: true, max_time: 14-00:00:00, default_memory_per_cpu: 3 GB}
      HighMem: {max_time: 14-00:00:00, default_memory_per_cpu: 15 GB}
      GPU: {max_time: 14-00:00:00, default_memory_per_cpu: 7 GB}
      Devel: {max_time: 5-00:00:00}
      Jupyter: {}
      JupyterGPU: {max_time: 14-00:00:00}
      JupyterDev: {}
    retired:
      hosts: [slwrk-020, slwrk-027, slwrk-101, slwrk-103, "compute-[023-080]"]
    hosts:
      compute-001: {cpus: 32, partitions: [Devel]}
      compute-[002-019,021-022]: {cpus: 32, memory: 232 GiB, partitions: [Main]}
      compute-020: {cpus: 32, memory: 232 GiB, partitions: [Main, Jupyter]}
      compute-[101-105]: {cpus: 48, memory: 232 GiB, partitions: [Main]}
      compute-[201-256]: {cpus: 32, memory: 251 GiB, partitions: [Main]}
      jupyter-001: {partitions: [JupyterDev]}
      jupyter-[002-014]: {cpus: 32, partitions: [Jupyter]}
      highmem-[001-002,004-007]: {cpus: 32, memory: 503 GiB, partitions: [HighMem]}
      highmem-003: {cpus: 96, memory: 1508 GiB, partitions: [HighMem]}
      highmem-008: {cpus: 32, memory: 1007 GiB, partitions: [HighMem]}
      gpu-[001-002]: {cpus: 32, memory: 237568 MiB, partitions: [GPU], features: [p100, P100], gpus: [{name: Tesla P100-PCIE-12GB, count: 2}]}
      gpu-[003-004]: {cpus: 32, memory: 237568 MiB, partitions: [GPU, JupyterGPU], features: [p100, P100], gpus: [{name: Tesla P100-PCIE-12GB, count: 2}]}
      gpu-005: {cpus: 24, memory: 232 GiB, partitions: [GPU], features: [v100, V100], gpus: [{name: Tesla V100-PCIE-32GB}]}
      gpu-006: {cpus: 48, memory: 354 GiB, partitions: [GPU], features: [a40, A40], gpus: [{name: NVIDIA A40, count: 2}]}
      gpu-007: {cpus: 48, memory: 354 GiB, partitions: [GPU], features: [a100, A100], gpus: [{name: NVIDIA A100-PCIE-40GB}]}
