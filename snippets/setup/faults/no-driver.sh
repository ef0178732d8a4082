# In a rehearsal, only services and sudo find the simulated driver.
"$(condor_config_val LIBEXEC)/condor_gpu_discovery" -properties
