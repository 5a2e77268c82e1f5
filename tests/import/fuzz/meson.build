harness_library = static_library('rafter-test-harness', 'harness.c', dependencies: [model_dep, support_dep])
replay_library = static_library('rafter-test-replay', 'replay.c', dependencies: [model_dep, support_dep])

foreach name : ['files', 'formats', 'profile', 'readers']
  if get_option('fuzzers')
    executable('fuzz-' + name, name + '.c',
      link_with: harness_library,
      link_args: '-fsanitize=fuzzer',
      dependencies: [import_dep, support_dep],
    )
  else
    test('fuzz-' + name,
      executable('replay-' + name, name + '.c',
        link_with: [replay_library, harness_library, import_checks],
        dependencies: [import_dep, support_dep],
      ),
      env: test_environment,
      protocol: 'tap',
      suite: 'unit',
      timeout: 120,
    )
  endif
endforeach
