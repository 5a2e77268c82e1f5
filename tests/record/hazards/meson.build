# Programs that are hard to trace or translate.
hazard_programs = [
  executable('lifetimes', 'lifetimes.c', dependencies: threads_dep, override_options: optimised_options),
]
if host_machine.cpu_family() == 'x86_64'
  hazard_programs += executable('machine-code', 'machine-code.c', 'kernels.S',
    c_args: '-g0', override_options: optimised_options)
endif
