# kaust-rccl/ksl-docs at b23f17c.
format: 1
unchecked_docs: ["/*", "!/docs/", /docs/source/tech_blogs/, /docs/source/soft_env/job_schd/k8s/]
pools:
  ibex:
    scheduler: slurm
    login: [ilogin.ibex.kaust.edu.sa, glogin.ibex.kaust.edu.sa, vscode.ibex.kaust.edu.sa]
    commands: {ginfo: none, whoismypi: none}
    required_options: [--time]
    storage:
      home: {path: /home/$USER, quota: 200 GB, backup: true, purge: never}
      user: {path: /ibex/user/$USER, quota: 1.5 TB, purge: never, work: true}
      project: {path: /ibex/project}
      tmp: {path: /ibex/tmp/$USER, purge: 60 days}
      local: {path: /local, per_job: true}
    partitions:
      batch: {default: true, max_time: 14-00:00:00, max_cpus: 1300, max_gpus: 24, max_job_memory: 16 TB, default_memory_per_cpu: 2 GB}
      debug: {}
      gpu: {}
      gpu4: {}
      gpu_wide: {}
      gpu_wide24: {}
      gpu_wide72: {}
    hosts:
      skylake[001-106]: {cpus: 40, memory: 350 GB, partitions: [batch, debug], features: [intel, skylake]}
      cascadelake[001-106]: {cpus: 40, memory: 350 GB, partitions: [batch, debug], features: [intel, cascadelake]}
      rome[001-108]: {cpus: 128, memory: 475 GB, partitions: [batch, debug], features: [amd, rome]}
      turin[01-50]: {cpus: 192, memory: 708 GB, partitions: [batch], features: [amd, turin]}
      lm[01-18]: {cpus: 48, memory: 3 TB, partitions: [batch], features: [intel, largemem, cascadelake]}
      lm[19-22]: {cpus: 32, memory: 3 TB, partitions: [batch], features: [intel, largemem, skylake]}
      lm[23-30]: {cpus: 128, memory: 8 TB, partitions: [batch], features: [intel, lm8TB]}
      lm31: {cpus: 128, memory: 16 TB, partitions: [batch], features: [intel, lm16TB]}
      g[001-003]:
        {cpus: 34, memory: 256 GB, partitions: &gpu [batch, debug, gpu, gpu4], features: [intel, p6000], gpus: [{name: Quadro P6000, gres: p6000, count: 2}]}
      g[004-008]: {cpus: 34, memory: 256 GB, partitions: *gpu, features: [intel, p100], gpus: [{name: Tesla P100-PCIE-16GB, gres: p100, count: 4}]}
      g[009-016]:
        {cpus: 34, memory: 256 GB, partitions: *gpu, features: [intel, gtx1080ti, cpu_intel_e5_2699_v3],
         gpus: [{name: NVIDIA GeForce GTX 1080 Ti, gres: gtx_1080_ti, count: 4}]}
      g[017-020]:
        {cpus: 30, memory: 256 GB, partitions: *gpu, features: [intel, gtx1080ti, cpu_intel_gold_6142],
         gpus: [{name: NVIDIA GeForce GTX 1080 Ti, gres: gtx_1080_ti, count: 8}]}
      g[021-023]:
        {cpus: 30, memory: 383 GB, partitions: *gpu, features: [intel, rtx2080ti], gpus: [{name: NVIDIA GeForce RTX 2080 Ti, gres: rtx_2080_ti, count: 8}]}
      g[024-029]:
        {cpus: 30, memory: 383 GB, partitions: *gpu, features: [intel, v100, cpu_intel_gold_6142], gpus: [{name: Tesla V100-SXM2-32GB, gres: v100, count: 4}]}
      g030:
        {cpus: 38, memory: 383 GB, partitions: *gpu, features: [intel, v100, cpu_intel_gold_6248], gpus: [{name: Tesla V100-PCIE-32GB, gres: v100, count: 2}]}
      g[031-060]:
        {cpus: 46, memory: 383 GB, partitions: *gpu, features: [intel, v100, cpu_intel_platinum_8260, gpu_ai],
         gpus: [{name: Tesla V100-SXM2-32GB, gres: v100, count: 8}]}
      g[061-106]: {cpus: 62, memory: 512 GB, partitions: *gpu, features: [amd, a100, 4gpus], gpus: [{name: NVIDIA A100-SXM4-80GB, gres: a100, count: 4}]}
      g[107-114]:
        {cpus: 126, memory: 1 TB, partitions: [batch, gpu4, gpu_wide, gpu_wide24, gpu_wide72], features: [amd, a100, 8gpus],
         gpus: [{name: NVIDIA A100-SXM4-80GB, gres: a100, count: 8}]}
  shaheen3:
    scheduler: slurm
    login: shaheen.hpc.kaust.edu.sa
    docs: [/docs/source/quickstart/shaheen3cpu.rst, "/docs/source/**/shaheen_*.rst", "/docs/source/**/*_shaheen.rst"]
    shared_home: false
    commands: {sb: none, kuq: none, kpq: none, groupies: none}
    storage:
      home: {path: /home/$USER, quota: 200 GB}
      scratch: {path: /scratch/$USER, quota: 10 TB, backup: false, purge: 60 days, work: true}
      bandwidth: {path: /scratch/$USER/bandwidth, quota: 1 TB, backup: false, purge: 60 days}
      iops: {path: /scratch/$USER/iops, quota: 50 GB, backup: false, purge: never}
      project: {path: /project, quota: 80 TB, purge: never}
    qos:
      normal: {default: true}
      72hours: {members: false}
    partitions:
      workq: {default: true, max_time: 1-00:00:00, max_nodes: 2048, max_cpus: 786432, max_jobs: 1000}
      shared: {max_time: 1-00:00:00, max_nodes: 16, max_cpus: 64, max_cpus_per_node: 4}
      debug: {max_time: "04:00:00", max_nodes: 1, max_cpus: 384, max_jobs: 1}
      dtn: {max_time: 1-00:00:00, max_nodes: 4, max_cpus: 1024}
      ppn: {max_time: 1-00:00:00, max_nodes: 14, max_cpus: 3584}
      72hours: {members: false, qos: [72hours], max_time: 3-00:00:00, max_nodes: 16, max_cpus: 6144, max_jobs: 32}
    hosts:
      nid[00001-00004]: {cpus: 384, memory: 376 GB, partitions: [workq, debug]}
      nid[00005-00020]: {cpus: 384, memory: 376 GB, partitions: [workq, shared]}
      nid[00021-00148]: {cpus: 384, memory: 376 GB, partitions: [workq, 72hours]}
      nid[00149-04608]: {cpus: 384, memory: 376 GB, partitions: [workq]}
      dtn[1-4]: {cpus: 256, partitions: [dtn]}
      ppn[01-14]: {cpus: 256, partitions: [ppn], gpus: [{name: NVIDIA L40}]}
  shaheen3gpu:
    scheduler: slurm
    login: gh
    docs: [/docs/source/quickstart/shaheen3gpu.rst]
    storage:
      scratch: {path: /scratch/$USER, quota: 10 TB, work: true}
      project: {path: /scratch/project, quota: 80 TB}
    partitions:
      workq: {default: true, max_time: 1-00:00:00, max_gpus: 64}
    hosts:
      gh[001-700]: {cpus: 288, memory: 480 GB, arch: aarch64, partitions: [workq], gpus: [{name: NVIDIA GH200 120GB, count: 4}]}
