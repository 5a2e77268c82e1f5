test('cli-probe', executable('test-probe', 'test-probe.c', dependencies: [model_dep, support_dep]),
  protocol: 'tap',
  env: test_environment,
  suite: 'system',
  depends: rafter,
  timeout: 180,
)
