subdir('programs')
test('known-answers',
  executable('test-known-answers', 'test-known-answers.c', 'recorded-run.c', dependencies: [model_dep, support_dep]),
  depends: [rafter, known_programs], env: test_environment, protocol: 'tap', suite: 'system', timeout: 600,
)
test('conformance', find_program('conformance'),
  args: [meson.project_source_root() / '..' / 'shared' / 'conformance' / 'check', rafter],
  env: test_environment, protocol: 'tap', suite: 'system', timeout: 900,
)
