# oxford-arc/arc-user-guide at 751f402
format: 1
unchecked_docs:
  - /docs/source/arc-os-migration-org.rst
  - /docs/source/arc-storage-beta.rst
  - /docs/source/arc-storage-migration.rst
pools:
  arc:
    scheduler: slurm
    login: arc-login.arc.ox.ac.uk
    transfer: gateway.arc.ox.ac.uk
    storage: &storage
      home: {path: /home/$USER, quota: 15 GiB, backup: false}
      data: {path: $DATA, quota: 5 TiB, backup: false, work: true}
      scratch: {path: $SCRATCH, per_job: true}
      tmp: {path: $TMPDIR, per_job: true}
    qos: &qos
      standard: {default: true}
      normal: {}
      priority: {}
      basic: {max_time: 1-00:00:00}
    partitions:
      short: &short {max_time: "12:00:00", default_memory_per_cpu: 8000 MB}
      medium: &medium {max_time: 2-00:00:00, default_memory_per_cpu: 8000 MB}
      long: &long {max_time: 30-00:00:00, default_memory_per_cpu: 8000 MB}
      devel: &devel {max_time: "00:10:00", default_memory_per_cpu: 8000 MB}
      interactive: &interactive {max_time: "04:00:00", default_memory_per_cpu: 8000 MB}
      legacy: {max_time: "00:10:00", members: false}
    retired:
      hosts: ["arc-c[001-045]"]
      features: ["os:redhat7", "os_version:7.7"]
    hosts:
      arc-c[046-287]: &c48
        cpus: 48
        memory: 384 GB
        partitions: [short, medium, long]
        features: &os9 ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux"]
      arc-c[288-293]: {<<: *c48, partitions: [short, medium]}
      arc-c[294-295]: {<<: *c48, partitions: [devel]}
      arc-c[296-298]: {<<: *c48, partitions: [interactive]}
      arc-c[299-301]: *c48
      arc-c[302-305]: {<<: *c48, partitions: [legacy], features: ["os:redhat8", "os_version:8.1", "os_flavour:CentOS"]}
      arc-c[306-311]: {<<: *c48, partitions: [short]}
      arc-c[312-321]: {<<: *c48, cpus: 288, memory: 2.3 TB}
  htc:
    scheduler: slurm
    login: htc-login.arc.ox.ac.uk
    transfer: gateway.arc.ox.ac.uk
    storage: *storage
    qos: *qos
    partitions:
      short: *short
      medium: *medium
      long: *long
      devel: *devel
      interactive: *interactive
      legacy: {members: false}
    retired:
      hosts: ["htc-c[001-004]", htc-c047, "htc-g[001-008]", "htc-g[020-031]", htc-g044]
      features: ["os:redhat7", "os_version:7.7"]
    hosts:
      htc-c005: {cpus: 96, memory: 3 TB, partitions: [short], features: *os9}
      htc-c006: {<<: *c48, cpus: 96, memory: 3 TB}
      htc-c[007-046]: *c48
      htc-c[048-049]: {<<: *c48, cpus: 168, memory: 2.3 TB}
      htc-c[050-055]: {<<: *c48, cpus: 168, memory: 1.5 TB}
      htc-c[056-073]: {<<: *c48, cpus: 84, memory: 1.1 TB}
      htc-c[074-075]: {cpus: 84, memory: 1.1 TB, features: *os9}
      htc-g[009-014]:
        cpus: 48
        memory: 384 GB
        partitions: [short, medium, long]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Turing", "gpu_sku:RTX8000", "gpu_cc:7.5"]
        gpus: [{name: Quadro RTX 8000, gres: rtx8000, count: 4}]
      htc-g[015-018]:
        cpus: 48
        memory: 384 GB
        partitions: [short, medium, long]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Ampere", "gpu_sku:A100", "gpu_cc:8.0", "gpu_mem:40GB"]
        gpus: [{name: NVIDIA A100-PCIE-40GB, gres: a100, count: 4}]
      htc-g019:
        cpus: 64
        memory: 1 TB
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Ampere", "gpu_sku:A100", "gpu_cc:8.0", "gpu_mem:40GB"]
        gpus: [{name: NVIDIA A100-PCIE-40GB, gres: a100, count: 4}]
      htc-g[032-034]:
        cpus: 28
        memory: 384 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Pascal", "gpu_sku:P100", "gpu_cc:6.0", "gpu_mem:16GB"]
        gpus: [{name: Tesla P100-PCIE-16GB, gres: p100, count: 4}]
      htc-g035:
        cpus: 28
        memory: 384 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Volta", "gpu_sku:V100", "gpu_cc:7.0", "gpu_mem:16GB"]
        gpus: [{name: Tesla V100-PCIE-16GB, gres: v100, count: 4}]
      htc-g[037-038]:
        cpus: 28
        memory: 384 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Volta", "gpu_sku:V100", "gpu_cc:7.0", "gpu_mem:32GB", "nvlink", "nvlink:2.0"]
        gpus: [{name: Tesla V100-SXM2-32GB, gres: v100, count: 4}]
      htc-g[041-043]:
        cpus: 8
        memory: 192 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Turing", "gpu_sku:RTX", "gpu_cc:7.5", "gpu_mem:24GB", "nvlink"]
        gpus: [{name: NVIDIA TITAN RTX, gres: rtx, count: 4}]
      htc-g045:
        cpus: 40
        memory: 512 GB
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Volta", "gpu_sku:V100", "gpu_cc:7.0", "gpu_mem:32GB", "nvlink", "nvlink:2.0"]
        gpus: [{name: Tesla V100-SXM2-32GB-LS, gres: v100, count: 8}]
      htc-g[046-047]:
        cpus: 40
        memory: 512 GB
        partitions: [devel]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Volta", "gpu_sku:V100", "gpu_cc:7.0", "gpu_mem:32GB", "nvlink", "nvlink:2.0"]
        gpus: [{name: Tesla V100-SXM2-32GB-LS, gres: v100, count: 8}]
      htc-g[048-049]:
        cpus: 40
        memory: 512 GB
        partitions: [interactive]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Volta", "gpu_sku:V100", "gpu_cc:7.0", "gpu_mem:32GB", "nvlink", "nvlink:2.0"]
        gpus: [{name: Tesla V100-SXM2-32GB-LS, gres: v100, count: 8}]
      htc-g[050-052]:
        cpus: 16
        memory: 128 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_gen:Ampere", "gpu_cc:8.6", "gpu_mem:48GB", "nvlink"]
        gpus: [{name: NVIDIA RTX A6000, count: 4}]
      htc-g[053-055]:
        cpus: 16
        memory: 500 GB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_cc:9.0"]
        gpus: [{name: NVIDIA H100 PCIe, count: 4}]
      htc-g056:
        cpus: 48
        memory: 512 GB
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux"]
        gpus: [{name: AMD Instinct MI210, count: 4}]
      htc-g057:
        cpus: 72
        memory: 580 GB
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux"]
        gpus: [{name: NVIDIA GH200 480GB, count: 1}]
      htc-g058:
        cpus: 48
        memory: 1.5 TB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_cc:9.0", "nvlink"]
        gpus: [{name: NVIDIA H100 NVL, count: 4}]
      htc-g[059-060]:
        cpus: 96
        memory: 1 TB
        partitions: [short]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_cc:9.0", "gpu_mem:80GB", "nvlink"]
        gpus: [{name: NVIDIA H100 80GB HBM3, count: 8}]
      htc-g[061-084]:
        cpus: 64
        memory: 500 GB
        partitions: [short, medium, long]
        features: ["os:redhat9", "os_version:9.4", "os_flavour:AlmaLinux", "gpu_cc:8.9"]
        gpus: [{name: NVIDIA L40S, count: 4}]
