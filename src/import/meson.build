yaml_dep = dependency('yaml-0.1', include_type: 'system')
