probe_dep = declare_dependency(include_directories: project_includes, dependencies: [gio_dep, math_dep])
