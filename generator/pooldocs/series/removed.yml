# The names that the series no longer has, and what a site that still uses one should do.
#
# To remove a block, a snippet or a name below `about`, add it here and to CHANGELOG.md. A name has one of these forms:
#
#     docs/gpu-job.md#share          a block of a page
#     snippets/gpu/wait.sh           a snippet; `*` stands for any text
#     about.batch.job.partition      an attribute, written without the brackets of any call on the way to it

- names:
  - snippets/gpu/faults/unavailable.sh
  - snippets/gpu/identify.sh
  - snippets/gpu/make-folder.sh
  - snippets/gpu/share-a-card.sh
  - snippets/gpu/share_card.sh
  advice: The page has other steps now. `pooldocs series gpu-job` lists their snippets.

- names:
  - snippets/slurm/accounting.sh
  - snippets/slurm/faults/too-long.sh.j2
  - snippets/slurm/follow.sh.j2
  - snippets/slurm/make-folder.sh
  - snippets/slurm/wait_for.sh
  advice: The page has other steps now. `pooldocs series slurm-job` lists their snippets.

- names:
  - about.offer.is_one_machine
  - about.pool.offer.is_one_machine
  advice: Write `pool.hosts | length == 1 and pool.find_host(pool.login or "")`.

- names:
  - about.lab.has_environment
  advice: Delete the sentence that it guards. `pooldocs check` now tells you instead.

- names:
  - about.slurm.too_long
  advice: The row that used it is in `slurm/refusals.md` now, and needs no value.

- names:
  - about.batch.cpu_nodes
  advice: Write `about.batch.without_gpu().cpu_nodes`.

- names:
  - about.batch.cpu_partition
  advice: Write `about.batch.without_gpu().partition`.

- names:
  - about.batch.excludes_nodes
  advice: Write `about.batch.without_gpu().excludes_nodes`.

- names:
  - snippets/interactive/jupyter.sbatch.j2
  - snippets/interactive/jupyter.submit.j2
  - snippets/interactive/shell.submit.j2
  - snippets/interactive/open-shell.sh.j2
  - snippets/interactive/queue.sh.j2
  advice: Each scheduler has its own file now, in `interactive/slurm/` and `interactive/htcondor/`.

- names:
  - snippets/interactive/address.sh
  - snippets/interactive/await-server.sh
  - snippets/interactive/close-tunnel.sh
  - snippets/interactive/make-folder.sh
  - snippets/interactive/refused.sh
  - snippets/interactive/run-cell.sh.j2
  - snippets/interactive/run_cell.py
  - snippets/interactive/shut-down.sh.j2
  - snippets/interactive/start-*.sh
  - snippets/interactive/tunnel.sh.j2
  - snippets/interactive/faults/gone.sh
  - snippets/interactive/faults/not-installed.sh.j2
  - snippets/interactive/faults/port-taken.sh
  advice: The page has other steps now. `pooldocs series interactive` lists their snippets.

- names:
  - snippets/many-jobs/flaky.sh
  - snippets/many-jobs/study.dag
  - snippets/many-jobs/retry*
  - snippets/many-jobs/summary*
  - snippets/many-jobs/sweep*
  - snippets/many-jobs/ticker.submit.j2
  - snippets/many-jobs/train.submit.j2
  - snippets/many-jobs/interrupt.sh
  - snippets/many-jobs/one-output.sh
  - snippets/many-jobs/submit-*
  advice: HTCondor's files are in `many-jobs/htcondor/` now.

- names:
  - snippets/many-jobs/faults/dag-again.sh
  - snippets/many-jobs/faults/failed-node.sh
  - snippets/many-jobs/faults/no*
  - snippets/many-jobs/faults/too-large.sh
  - snippets/many-jobs/slurm/faults/*
  advice: They are in `many-jobs/faults/htcondor/` and `many-jobs/faults/slurm/` now.

- names:
  - snippets/many-jobs/make-folder.sh
  - snippets/many-jobs/*resumed-output.sh
  - snippets/many-jobs/start-tickers.sh
  - snippets/many-jobs/*buffered-ticker.sh
  - snippets/many-jobs/*wait*
  - snippets/many-jobs/slurm/report.sh
  - snippets/many-jobs/slurm/sweep-results.sh
  advice: The page has other steps now. `pooldocs series many-jobs` lists their snippets.

- names:
  - snippets/several-gpus/make-folder.sh
  - snippets/several-gpus/submit-*
  - snippets/several-gpus/two-*
  advice: See `several-gpus/htcondor/` and `several-gpus/slurm/`, where `two-cards` is `two-gpus`.

- names:
  - about.several.cpus
  - about.several.gib
  - about.several.values
  advice: Write `about.several.size`, `.model` or `.cards_on_each_node`.

- names:
  - snippets/environments/make-folder.sh
  - snippets/cwl/make-folder.sh
  - snippets/matlab/make-folder.sh
  advice: Set `folder`, and include `session/begin.md`.

- names:
  - snippets/cwl/faults/old-card.sh.j2
  advice: Write `for_scheduler("cwl/faults/old-gpu.sh")`.

- names:
  - snippets/cwl/submit-slurm.sh.j2
  advice: The job's options are now in `cwl/slurm/cwl.sbatch.j2`.

- names:
  - snippets/slurm/start.md
  advice: Set `folder`, and include `session/begin.md`, which also makes that folder.

- names:
  - snippets/cwl/wait.sh
  advice: Give the next step `after="jobs-end"`.

- names:
  - snippets/matlab/copy-program.sh
  advice: '`mcc` now writes into the job''s folder, so nothing is copied.'

- names:
  - snippets/monitoring/card_history.sh
  advice: It is now called `monitoring/gpu_history.sh`.

- names:
  - snippets/kept/*
  advice: A page no longer looks there by itself. Name the file in the page by its whole path, which begins with
    `kept/`. Or delete the file, and the page uses today's snippet.
