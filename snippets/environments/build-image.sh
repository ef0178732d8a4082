apptainer build mine.sif mine.def
