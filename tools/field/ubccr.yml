# ubccr/ccrdocs at 86ce81c.
format: 1
unchecked_docs: [/pages/changelogs/, /pages/cloud/, /pages/howto/empireai.md]
pools:
  ub-hpc:
    scheduler: slurm
    login: &login [vortex.ccr.buffalo.edu, login.ccr.buffalo.edu, login-future.ccr.buffalo.edu]
    portal: https://ondemand.ccr.buffalo.edu
    storage: &storage
      home: {path: /user/$USER, quota: 25 GB, backup: true}
      project: {path: /projects/academic, quota: 1 TB, backup: true}
      vscratch: {path: /vscratch, quota: 10 TB, backup: false, purge: 60 days}
      local-scratch: {path: /scratch, backup: false, per_job: true}
    qos:
      normal: {}
      general-compute: {}
      debug: {}
      scavenger: {}
      viz: {}
      arm64: {members: false}
      class: {members: false}
      industry: {members: false}
      eai-test: {members: false}
      supporters: {members: false}
      nih: {members: false}
      nihsupporters: {members: false}
    partitions:
      general-compute: {default: true, qos: [general-compute, supporters, nih, nihsupporters], max_time: 3-00:00:00, max_jobs: 1000}
      debug: {qos: [debug, supporters], max_time: "01:00:00", max_jobs: 4}
      scavenger: {qos: [scavenger], max_time: 3-00:00:00, max_jobs: 1000}
      viz: {qos: [viz], max_time: 1-00:00:00, max_jobs: 1}
      arm64: {members: false, qos: [arm64], max_time: 3-00:00:00, max_jobs: 4}
      class: {members: false, qos: [class], max_time: 3-00:00:00, max_jobs: 4, max_gpus: 1}
      industry: {members: false, qos: [industry], max_time: 3-00:00:00, max_jobs: 1000}
      industry-dgx: {members: false, qos: [industry], max_time: 3-00:00:00, max_jobs: 10}
      industry-hbm: {members: false, qos: [industry], max_time: 3-00:00:00, max_jobs: 10}
      eai-test: {members: false}
    retired:
      qos: [mri]
      features: [MRI, OPA, P100]
      hosts: [vortex-future]
      gpus: [Tesla P100]
    hosts:
      cpn-cl-[01-96]:
        {cpus: 40, memory: 187 GB, partitions: [debug, general-compute, scavenger],
         features: [INTEL, AVX512, CPU-Gold-6230, CASCADE-LAKE-IB, IB, NIH]}
      cpn-cllm-[01-24]:
        {cpus: 40, memory: 754 GB, partitions: [general-compute, scavenger],
         features: [INTEL, AVX512, CPU-Gold-6230, CASCADE-LAKE-IB, IB, NIH, LM]}
      cpn-clgpu-[01-08]:
        {cpus: 40, memory: 754 GB, partitions: [general-compute, scavenger],
         features: [INTEL, AVX512, CPU-Gold-6230, CASCADE-LAKE-IB, IB, NIH, V100],
         gpus: [{name: Tesla V100-PCIE-32GB, gres: tesla_v100-pcie-32gb, count: 2}]}
      cpn-clgpu-09:
        {cpus: 48, memory: 512 GB, partitions: [general-compute, scavenger],
         features: [INTEL, AVX512, Gold-6240R, A16], gpus: [{name: NVIDIA A16, count: 12}]}
      cpn-il-[01-67]:
        {cpus: 56, memory: 512000 MiB, partitions: &shared [industry, general-compute, scavenger],
         features: [INDUSTRY, INTEL, AVX512, CPU-Gold-6330, ICE-LAKE-IB, IB]}
      cpn-h22-[04-23]:
        {cpus: 56, memory: 1000000 MiB, partitions: *shared,
         features: [INDUSTRY, INTEL, AVX512, CPU-Gold-6330, ICE-LAKE-IB, IB, LM, h22]}
      cpn-h22-[29-48]:
        {cpus: 56, memory: 512000 MiB, partitions: *shared,
         features: [INDUSTRY, INTEL, AVX512, CPU-Gold-6330, ICE-LAKE-IB, IB, A100, h22],
         gpus: [{name: NVIDIA A100-PCIE-40GB, gres: a100-pcie-40gb, count: 2}]}
      cpn-sr-[01-81]:
        {cpus: 64, memory: 512 GB, partitions: [class, debug, industry, general-compute, scavenger],
         features: [INTEL, AVX512, CPU-Gold-6448Y, SAPPHIRE-RAPIDS-IB, IB]}
      cpn-srlm-[01-04]:
        {cpus: 64, memory: 2 TB, partitions: *shared, features: [INTEL, AVX512, CPU-Gold-6448Y, SAPPHIRE-RAPIDS-IB, IB, LM]}
      cpn-srgpu-[01-08]:
        {cpus: 64, memory: 512 GB, partitions: [debug, industry, general-compute, scavenger, viz],
         features: [INTEL, AVX512, CPU-Gold-6448Y, SAPPHIRE-RAPIDS-IB, IB, H100], gpus: [{name: NVIDIA H100 PCIe, count: 2}]}
      cpn-er-[01-74]:
        {cpus: 64, memory: 512 GB, partitions: [class, industry, scavenger],
         features: [INTEL, AVX512, CPU-Platinum-8562Y, EMERALD-RAPIDS-IB, IB]}
      cpn-erlm-[01-06]:
        {cpus: 64, memory: 2 TB, partitions: [industry, scavenger],
         features: [INTEL, AVX512, CPU-Platinum-8562Y, EMERALD-RAPIDS-IB, IB, LM]}
      cpn-hbm-[01-08]: {cpus: 64, memory: 125 GB, partitions: [industry-hbm], features: [INTEL, AVX512, CPU-Max-9462, HBM]}
      cpn-ergpu-[01-10]:
        {cpus: 64, memory: 1 TB, partitions: [class, industry, scavenger],
         features: [INTEL, AVX512, CPU-Platinum-8562Y, EMERALD-RAPIDS-IB, IB, L40S], gpus: [{name: NVIDIA L40S, count: 2}]}
      cpn-hgx-[01-02]:
        {cpus: 96, memory: 512 GB, partitions: [industry-dgx, eai-test, scavenger],
         features: [INTEL, AVX512, CPU-Platinum-8468, EMERALD-RAPIDS-IB, IB, H100], gpus: [{name: NVIDIA H100 80GB HBM3, count: 8}]}
      cpn-gh-[01-02]:
        {cpus: 72, memory: 490 GB, arch: aarch64, partitions: [arm64], features: [CPU-Neoverse-V2, GH200],
         gpus: [{name: NVIDIA GH200 480GB}]}
      cpn-viz-01:
        {cpus: 48, memory: 512 GB, partitions: [viz], features: [INTEL, AVX512, Gold-6240R, A16], gpus: [{name: NVIDIA A16, count: 12}]}
      cpn-viz-[02-03]:
        {cpus: 64, memory: 512 GB, partitions: [class, debug, viz], features: [INTEL, AVX512, Gold-6448Y, A40],
         gpus: [{name: NVIDIA A40, count: 2}]}
  faculty:
    scheduler: slurm
    login: *login
    portal: https://ondemand.ccr.buffalo.edu
    storage: *storage
    qos:
      normal: {}
      scavenger: {}
      ub-laser: {members: false}
      rpci: {members: false}
      compbio: {members: false}
    partitions:
      scavenger: {qos: [scavenger], max_jobs: 1000}
      ub-laser: {members: false, qos: [ub-laser], max_jobs: 1000}
      rpci: {members: false, max_jobs: 1000}
      compbio: {members: false, max_jobs: 1000}
    retired:
      hosts: [vortex-future]
    hosts:
      cpn-f11-[03-05]: {cpus: 24, memory: 256000 MiB, partitions: [scavenger], features: [FACULTY, AVX2, CPU-E5-2650v4, INTEL]}
      cpn-laser-01: {partitions: [ub-laser, scavenger], features: [FACULTY]}
      cpn-rpci-01: {partitions: [rpci, scavenger], features: [FACULTY]}
      cpn-m22-35: {partitions: [compbio, scavenger], features: [FACULTY]}
      cpn-amd-01: {partitions: [scavenger], features: [FACULTY, AMD]}
