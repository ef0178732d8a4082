# GenomeDK/genomedk-docs at 92366fa.
format: 1
unchecked_docs: [/content/news/, /content/library/, /templates/, /static/]
pools:
  genomedk:
    scheduler: slurm
    login: [login.genome.au.dk, fe-open-01, fe-open-02]
    max_array_size: 150000
    storage:
      home: {path: /home/$USER, quota: 100 GB, backup: false, purge: never}
      project: {path: /faststorage/project, quota: unlimited, purge: never, work: true}
      tmp: {path: /tmp/$SLURM_JOB_ID, backup: false, per_job: true}
    partitions:
      normal: {default: true, max_time: 7-00:00:00, max_cpus: 3600}
      short: {max_cpus: 3600}
      gpu-l40s: {max_time: 7-00:00:00, max_gpus: 12}
      gpu-short: {max_gpus: 12}
      gpu-h200: {max_time: 7-00:00:00, max_gpus: 12}
    retired:
      partitions: [gpu]
      features: [gen1, gen2, gen3, gen4, s03, s21]
      hosts: [s01n23, s03n11, s03n73, s21n21, fe1]
      gpus: [Tesla V100]
    hosts:
      cn-[1001-1060]: {cpus: 192, memory: 1547000 MiB, partitions: [normal], features: [gen5, amd, avx512]}
      cn-[1061-1110]: {cpus: 192, memory: 768 GB, partitions: [normal, short]}
      gn-[1001-1002]: {cpus: 64, memory: 768 GB, partitions: [gpu-l40s, gpu-short], gpus: [{name: NVIDIA L40S, count: 8}]}
      gn-[1003-1004]: {cpus: 128, memory: 768 GB, partitions: [gpu-h200], gpus: [{name: NVIDIA H200, count: 4}]}
