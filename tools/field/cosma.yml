# agb32/cosmadoc at 240493f
format: 1
unchecked_docs:
  - /docs/source/news.md
  - /docs/source/rocky9email.md
  - /docs/source/aprilDataTransfer.md
  - /docs/source/minutes/
  - /docs/source/presentations/
  - /docs/source/azimuth/
  - /docs/source/tenstorrent.md
  - /docs/source/storj.md
pools:
  cosma:
    scheduler: slurm
    login: [login8.cosma.dur.ac.uk, login8a.cosma.dur.ac.uk, login8b.cosma.dur.ac.uk,
            login7.cosma.dur.ac.uk, login7a.cosma.dur.ac.uk, login7b.cosma.dur.ac.uk, login7c.cosma.dur.ac.uk,
            login5.cosma.dur.ac.uk, login5c.cosma.dur.ac.uk, login.cosma.dur.ac.uk]
    transfer: dataweb.cosma.dur.ac.uk
    storage:
      home: {path: /cosma/home, quota: 10 GB, backup: true}
      apps: {path: /cosma/apps, quota: 100 GB, backup: false}
      data5: {path: /cosma5/data, quota: 10 TB, backup: false}
      data6: {path: /cosma6/data, quota: 10 TB, backup: false}
      data7: {path: /cosma7/data, quota: 10 TB, backup: false}
      data8: {path: /cosma8/data, quota: 10 TB, backup: false}
      snap7: {path: /snap7, quota: unlimited, backup: false}
      snap8: {path: /snap8, quota: unlimited, backup: false}
      dine: {path: /dine/data}
    partitions:
      cosma8: &p {max_time: 3-00:00:00}
      cosma8-rome: *p
      cosma8-milan: *p
      cosma8-serial: *p
      cosma8-pauper: &pauper {max_time: 1-00:00:00}
      cosma8-prince: {max_time: 30-00:00:00, members: false}
      cosma7: *p
      cosma7-pauper: *pauper
      cosma7-prince: &prince {max_time: 30-00:00:00, max_cpus: 4096, members: false}
      cosma7-rp: *p
      cosma7-rp-pauper: *pauper
      cosma7-rp-prince: *prince
      cosma5: *p
      cosma5-test: {}
      cosma-test: {}
      cosma-analyse: *p
      cosma7-mad: *p
      cosma7-shm: *p
      cosma7-shm2: *p
      cosma8-shm: *p
      cosma8-shm2: *p
      cosma8-shm3: *p
      cosma8-highram: *p
      cosma8-ska: *p
      cosma8-ska2: *p
      cosma8-draper: *p
      cosma8-mi300x: *p
      mi300x: *p
      mi300x-prince: {members: false}
      cosma8-dine2: *p
      dine2: *p
      dine: *p
      bluefield1: *p
      gracehopper: *p
      cpulab: {}
      flamingo: {}
      intelhopper: {state: down}
      mi300a: {state: down}
    retired:
      partitions: [cosma, cosma-pauper, cosma-prince, cordelia, cosma-bench, cosma6, cosma6-pauper, cosma6-prince]
      hosts: [ga003, login5a, login5b, login6]
      gpus: [AMD Instinct MI50]
    hosts:
      m8[001-360]: {cpus: 128, memory: 1 TB, partitions: [cosma8, cosma8-rome, cosma8-serial, cosma8-pauper, cosma8-prince]}
      m8[361-528]: {cpus: 128, memory: 1 TB, partitions: [cosma8, cosma8-milan, cosma8-serial, cosma8-pauper, cosma8-prince]}
      m7[001-222]: {cpus: 28, memory: 512 GB, partitions: [cosma7-rp, cosma7-rp-pauper, cosma7-rp-prince]}
      m7[229-448]: {cpus: 28, memory: 512 GB, partitions: [cosma7, cosma7-pauper, cosma7-prince]}
      m5[001-008]: {cpus: 256, memory: 1.5 TB, partitions: [cosma5]}
      b[101-105]: &b {cpus: 32, memory: 512 GB, partitions: [bluefield1, dine]}
      b[107-119]: *b
      mad01: {cpus: 56, memory: 3 TB, partitions: [cosma7-mad, cosma7-shm, cosma-analyse, cosma8-ska2]}
      mad02: {cpus: 112, memory: 1.5 TB, partitions: [cosma7-shm, cosma-analyse]}
      mad03: {cpus: 48, memory: 6 TB, partitions: [cosma7-shm2, cosma-analyse, cosma8-ska2]}
      mad[04-05]:
        cpus: 128
        memory: 4 TB
        partitions: [cosma8-shm, cosma8-highram, cosma8-ska2]
        features: [gpu]
        gpus: [{name: NVIDIA A100-PCIE-40GB}]
      mad07: {memory: 4 TB, partitions: [cosma8-ska]}
      mad[08-09]: {cpus: 192, memory: 768 GB, partitions: [cosma8-shm3]}
      ga004: {cpus: 128, memory: 1 TB, partitions: [cosma8-shm2], gpus: [{name: AMD Instinct MI100}]}
      ga[005-006]: {cpus: 64, memory: 1 TB, partitions: [cosma8-shm2], gpus: [{name: AMD Instinct MI210, count: 2}]}
      ga007:
        cpus: 96
        memory: 2 TB
        partitions: [cosma8-draper, cosma8-mi300x, mi300x, mi300x-prince]
        gpus: [{name: AMD Instinct MI300X, count: 8}]
      ga008: {cpus: 96, memory: 512 GB, partitions: [mi300a], gpus: [{name: AMD Instinct MI300A, count: 4}]}
      gc[001-004]:
        cpus: 64
        memory: 2 TB
        partitions: [dine2, cosma8-dine2]
        gpus: [{name: NVIDIA A30}, {name: Tesla V100-PCIE-32GB}]
      gc[005-008]: {cpus: 64, memory: 2 TB, partitions: [dine2, cosma8-dine2], gpus: [{name: NVIDIA A30}]}
      gn003: {cpus: 72, memory: 512 GB, arch: aarch64, partitions: [gracehopper], gpus: [{name: NVIDIA GH200 480GB}]}
      gn004: {memory: 510 GB, partitions: [intelhopper], gpus: [{name: NVIDIA H100 NVL}]}
