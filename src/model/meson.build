model_library = static_library('rafter-model',
  files(
    'combine.c',
    'error.c',
    'figure.c',
    'file.c',
    'loop.c',
    'machine.c',
    'output.c',
    'profile.c',
    'roof.c',
    'short-name.c',
    'text.c',
    'units.c',
    'warning.c',
  ),
  include_directories: project_includes,
  dependencies: [gio_dep, math_dep],
)

model_dep = declare_dependency(
  link_with: model_library,
  include_directories: project_includes,
  dependencies: [gio_dep, math_dep],
)
