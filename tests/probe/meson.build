probe_tests = {}
foreach name : ['allowance', 'kernels', 'plan', 'results', 'run']
  probe_tests += {name: executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [probe_dep, support_dep])}
  test('probe-' + name, probe_tests[name], protocol: 'tap', env: test_environment, suite: 'unit', timeout: 120)
endforeach

# The parts of the command that `probe` and `record` share.
foreach name, suite : {'machine-cache': 'system', 'progress': 'unit'}
  sources = files('test-@0@.c'.format(name), '../../src/cli/@0@.c'.format(name), '../../src/cli/common.c')
  test('probe-' + name, executable('test-' + name, sources, dependencies: [import_dep, probe_dep, support_dep]),
    protocol: 'tap',
    env: test_environment,
    suite: suite,
    timeout: 120,
  )
endforeach

# Older CPUs, and a system that does not save the AVX registers, must get only kernels that they can run.
qemu_x86_64 = find_program('qemu-x86_64', required: false)
runs_on_any_x86_64 = host_machine.cpu_family() == 'x86_64' and cc.get_define('__SSE3__') == ''
if qemu_x86_64.found() and runs_on_any_x86_64 and get_option('b_sanitize') == 'none'
  foreach name, cpu : {
    'sse2': ['Nehalem', 'sse2 fp64 multiply-add'],
    'avx': ['max,-fma,-avx2,-avx512f', 'avx fp64 multiply-add'],
    'avx-disabled': ['max,-xsave', 'sse2 fp64 multiply-add'],
  }
    test('probe-kernels-on-' + name, find_program('env'),
      args: ['RAFTER_TEST_TOP_KERNEL=' + cpu[1], qemu_x86_64.full_path(), '-cpu', cpu[0], probe_tests['kernels']],
      protocol: 'tap',
      env: test_environment,
      suite: 'system',
    )
  endforeach
endif

benchmark('fma-roof', executable('benchmark-fma', 'benchmark-fma.c', dependencies: probe_dep), timeout: 300)
