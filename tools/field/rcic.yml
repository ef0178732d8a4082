# RCIC-UCI-Public/website-rcic at d08bcb7.
format: 1
unchecked_docs:
  - /docs/source/references/archive.rst
  - /docs/source/about/news.rst
  - /docs/source/software/updates*.rst
  - /docs/source/todo-edits/
pools:
  hpc3:
    scheduler: slurm
    login: hpc3.rcic.uci.edu
    transfer: access-hpc3.rcic.uci.edu
    module_list: modules.txt  # tools/field.py writes it from the list that the site publishes
    storage:
      home: {path: "~", quota: 50 GB}
      pub: {path: /pub/$USER, quota: 1 TB}
      crsp: {path: /share/crsp/lab, quota: 1 TB, backup: true}
      scratch: {path: $TMPDIR, per_job: true}
    qos:
      normal: {default: true}
      high: {}
      low: {}
    partitions:
      standard:
        {default: true, qos: [normal, high], max_time: 14-00:00:00, max_cpus_per_node: 64,
         default_memory_per_cpu: 3072 MiB, max_memory_per_cpu: 6144 MiB}
      free: {max_time: 3-00:00:00, default_memory_per_cpu: 3 GB, max_memory_per_cpu: 18 GB}
      highmem: {members: false, max_time: 14-00:00:00, default_memory_per_cpu: 6 GB, max_memory_per_cpu: 10 GB}
      hugemem: {members: false, max_time: 14-00:00:00, default_memory_per_cpu: 18 GB, max_memory_per_cpu: 18 GB}
      maxmem: {members: false, max_time: 7-00:00:00}
      gpu: {max_time: 14-00:00:00, default_memory_per_cpu: 3 GB, max_memory_per_cpu: 9 GB}
      free-gpu: {max_time: 3-00:00:00, default_memory_per_cpu: 3 GB, max_memory_per_cpu: 9 GB}
      gpu32: {max_time: 14-00:00:00, default_memory_per_cpu: 3 GB, max_memory_per_cpu: 9 GB}
      free-gpu32: {max_time: 3-00:00:00, default_memory_per_cpu: 3 GB, max_memory_per_cpu: 9 GB}
      standard-hbm: {}
      gpu-hugemem: {}
    retired:
      partitions: [debug, gpu-debug]
      hosts: [hpc3-19-02, "hpc3-gpu-23-[00-09]", "hpc3-gpu-24-[00-04]"]
    hosts:
      hpc3-24-[00-02]: {cpus: 80, memory: 127000 MiB, partitions: [standard-hbm, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-14-[00-31]: {cpus: 40, memory: 192000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-15-[00-19]: {cpus: 40, memory: 192000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-15-21: {cpus: 40, memory: 192000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-15-[24-31]: {cpus: 40, memory: 192000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-17-[08-11]: {cpus: 40, memory: 192000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-21-[00-15]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-21-[18-32]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-22-[00-04]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-20-[00-15]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-20-23: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-20-[25-32]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-21-[16-17]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-22-[06-10]: {cpus: 48, memory: 191000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-18-[00-01]: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7601, mlx5_ib]}
      hpc3-19-[00-01]: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7601, mlx5_ib]}
      hpc3-19-[03-11]: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7601, mlx5_ib]}
      hpc3-19-[18-19]: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7601, mlx5_ib]}
      hpc3-90-[00-13]: {cpus: 64, memory: 256000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-23-[00-05]: {cpus: 48, memory: 256000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-22-[11-13]: {cpus: 48, memory: 256000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib]}
      hpc3-l18-[04-05]: {cpus: 28, memory: 257000 MiB, partitions: [standard, free], features: [intel, avx512, mlx4_ib]}
      hpc3-19-[14-15]: {cpus: 36, memory: 515000 MiB, partitions: [standard, free], features: [intel, mlx4_ib]}
      hpc3-19-12: {cpus: 24, memory: 515000 MiB, partitions: [standard, free], features: [intel, mlx4_ib]}
      hpc3-19-13: {cpus: 36, memory: 515000 MiB, partitions: [standard, free], features: [intel, mlx5_ib]}
      hpc3-19-16: {cpus: 44, memory: 515000 MiB, partitions: [standard, free], features: [intel, mlx4_ib]}
      hpc3-90-14: {cpus: 48, memory: 515000 MiB, partitions: [standard, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-19-17: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7551, mlx4_ib]}
      hpc3-l18-01: {cpus: 64, memory: 515000 MiB, partitions: [standard, free], features: [amd, epyc, epyc7601, mlx4_ib]}
      hpc3-90-[15-16]: {cpus: 64, memory: 2063000 MiB, partitions: [maxmem], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-l18-02: {cpus: 40, memory: 1547000 MiB, partitions: [maxmem], features: [intel, mlx4_ib]}
      hpc3-17-[04-07]: {cpus: 40, memory: 773000 MiB, partitions: [hugemem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-20-[21-22]: {cpus: 48, memory: 772000 MiB, partitions: [hugemem, free], features: [intel, avx512, mlx5_ib, nvme, fastscratch]}
      hpc3-15-20: {cpus: 40, memory: 386000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-15-[22-23]: {cpus: 40, memory: 386000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-17-[00-03]: {cpus: 40, memory: 386000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-17-[12-19]: {cpus: 40, memory: 386000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-20-[16-20]: {cpus: 48, memory: 384000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-22-05: {cpus: 48, memory: 384000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-20-24: {cpus: 48, memory: 385000 MiB, partitions: [highmem, free], features: [intel, avx512, mlx5_ib]}
      hpc3-gpu-m54-[00-02]: {cpus: 32, memory: 257000 MiB, partitions: [gpu32, free-gpu32], features: [amd, epyc, epyc9115, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA RTX PRO 6000 Blackwell Server Edition, gres: RTX6000, count: 4}]}
      hpc3-gpu-n54-[00-03]: {cpus: 32, partitions: [gpu32, free-gpu32], features: [amd, epyc, epyc9115, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA RTX PRO 6000 Blackwell Server Edition, gres: RTX6000, count: 4}]}
      hpc3-gpu-k54-[06-07]: {cpus: 48, memory: 256000 MiB, partitions: [gpu32, free-gpu32], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA L40S, gres: L40S, count: 4}]}
      hpc3-gpu-k54-08: {cpus: 48, memory: 1031000 MiB, partitions: [gpu32, free-gpu32], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA L40S, gres: L40S, count: 4}]}
      hpc3-gpu-k54-00: {cpus: 64, memory: 3095000 MiB, partitions: [gpu-hugemem, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-18-[03-04]: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-24-[05-08]: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-l54-[00-02]: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-l54-07: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-k54-[01-05]: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-16-[00-07]: {cpus: 40, memory: 192000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, gpugeneric], gpus: [{name: Tesla V100-PCIE-16GB, gres: V100, count: 4}]}
      hpc3-gpu-17-[02-04]: {cpus: 40, memory: 192000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, gpugeneric], gpus: [{name: Tesla V100-PCIE-16GB, gres: V100, count: 4}]}
      hpc3-gpu-18-[01-02]: {cpus: 40, memory: 192000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, gpugeneric], gpus: [{name: Tesla V100-PCIE-16GB, gres: V100, count: 4}]}
      hpc3-gpu-18-00: {cpus: 40, memory: 386000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, gpugeneric], gpus: [{name: Tesla V100-PCIE-16GB, gres: V100, count: 4}]}
      hpc3-gpu-l54-[03-06]: {cpus: 32, memory: 256000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A100 80GB PCIe, gres: A100, count: 2}]}
      hpc3-gpu-l54-08: {cpus: 32, memory: 257000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
      hpc3-gpu-l54-09: {cpus: 32, memory: 224000 MiB, partitions: [gpu, free-gpu], features: [intel, avx512, mlx5_ib, nvme, fastscratch], gpus: [{name: NVIDIA A30, gres: A30, count: 4}]}
