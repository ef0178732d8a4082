# berkeley-scf/berkeley-scf.github.io at 30fc515.
format: 1
unchecked_docs: [/deprecated/, /motd/, /getting-started/history.md, /servers/savio.md, /kb/cloud.md, /software/mac.md]
pools:
  scf:
    scheduler: slurm
    login: [arwen.berkeley.edu, gandalf.berkeley.edu, gollum.berkeley.edu, hermione.berkeley.edu, quidditch.berkeley.edu, radagast.berkeley.edu, shelob.berkeley.edu]
    commands: {slogin: srun, sjobs: squeue, shist: sacct, snodes: sinfo, sgpus: none, sassoc: none, susage: none, swait: none}
    storage:
      home: {path: "~", backup: true}
      scratch: {path: /scratch/users/$USER, backup: false}
    qos:
      normal: {default: true}
      preemptive: {members: false}
      preemptive_high: {members: false, max_gpus: 8}
      preemptive_high_sewonm: {members: false, max_gpus: 8}
      preemptive_high_suhr: {members: false, max_gpus: 4}
      preemptive_high_emmapierson: {members: false, max_gpus: 4}
      preemptive_high_lijiechen: {members: false, max_gpus: 4}
    partitions:
      high: {default: true, max_time: 7-00:00:00, max_cpus: 96}
      low: {max_time: 28-00:00:00, max_cpus: 256}
      gpu: {max_time: 28-00:00:00, max_cpus: 8}
      berkeleynlp: {max_time: 28-00:00:00, max_cpus: 384}
      epurdom: {max_time: 28-00:00:00, max_cpus: 256}
      jsteinhardt: {max_time: 28-00:00:00}
      yugroup: {max_time: 28-00:00:00}
      yss: {max_time: 28-00:00:00, max_cpus: 224}
      songmei: {}
    retired:
      partitions: [lowmem, lambda]
      hosts: [lambda-hyperplane04]
      gpus: [Tesla K80]
    hosts:
      scf-sm[00-03,10-13]: {cpus: 32, memory: 256 GB, partitions: [low]}
      scf-sm[20-23]: {cpus: 24, memory: 128 GB, partitions: [high]}
      frodo: &epurdom {cpus: 128, memory: 528 GB, partitions: [epurdom]}
      samwise: *epurdom
      roo: {cpus: 8, memory: 6 GB, partitions: [gpu], gpus: [{name: NVIDIA TITAN Xp, gres: TITAN}]}
      cubbins: &h200 {partitions: [jsteinhardt], gpus: [{name: NVIDIA H200, gres: H200, count: 8}]}
      mcfuzz: *h200
      mooney: *h200
      sneetches: *h200
      balrog:
        {cpus: 96, memory: 792 GB, partitions: [jsteinhardt], features: [manycore, mem256g, mem768g],
         gpus: [{name: NVIDIA A100-PCIE-40GB, gres: A100, count: 8}]}
      saruman:
        {cpus: 104, memory: 1 TB, partitions: [jsteinhardt], features: [fasttmp, manycore, mem256g, mem768g, mem1024g],
         gpus: [{name: NVIDIA A100 80GB PCIe, gres: A100, count: 10}]}
      rainbowquartz:
        {cpus: 64, memory: 792 GB, partitions: [jsteinhardt], features: [fasttmp, manycore, mem256g, mem768g],
         gpus: [{name: NVIDIA RTX A5000, gres: A5000, count: 8}]}
      smokyquartz: &a4000
        {cpus: 64, memory: 128 GB, partitions: [jsteinhardt], features: [fasttmp, manycore], gpus: [{name: NVIDIA RTX A4000, gres: A4000, count: 8}]}
      sunstone: *a4000
      smaug:
        {cpus: 64, memory: 288 GB, partitions: [jsteinhardt], features: [fasttmp, manycore, mem256g],
         gpus: [{name: Quadro RTX 8000, gres: RTX8000, count: 2}]}
      shadowfax: {cpus: 48, memory: 132 GB, partitions: [jsteinhardt], gpus: [{name: NVIDIA GeForce RTX 2080 Ti, gres: RTX2080, count: 8}]}
      treebeard: {cpus: 32, partitions: [yugroup], gpus: [{name: NVIDIA A100-PCIE-40GB, gres: A100}]}
      merry: {cpus: 4, partitions: [yugroup], gpus: [{name: NVIDIA GeForce GTX TITAN X, gres: GTX}]}
      morgoth: {cpus: 12, partitions: [yugroup], gpus: [{name: NVIDIA TITAN Xp, gres: TITAN}, {name: NVIDIA TITAN X (Pascal), gres: TITAN}]}
      luthien: {partitions: [yss], gpus: [{name: NVIDIA A100 80GB PCIe, gres: A100, count: 4}]}
      beren: {partitions: [yss], gpus: [{name: NVIDIA A100 80GB PCIe, gres: A100, count: 8}]}
      feanor: {<<: *h200, partitions: [songmei]}
      horton: &nlp {<<: *h200, partitions: [berkeleynlp]}
      lorax: *nlp
      thidwick: *nlp
