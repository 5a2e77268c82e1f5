window_test_dependencies = [app_dep, chart_profiles_dep, dependency('gtk4-x11', include_type: 'system')]

driver_library = static_library('rafter-test-driver', 'driver.c',
  dependencies: [app_dependencies, chart_profiles_dep, dependency('gtk4-x11', include_type: 'system')],
)

window_tests = [
  'export',
  'files',
  'interaction', 'lens',
  'navigation',
  'settings',
  'table',
]

foreach name : window_tests
  test('window-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: driver_library, dependencies: window_test_dependencies),
    depends: [rafter, rafter_gui],
    env: test_environment,
    is_parallel: false, # The display has one pointer.
    protocol: 'tap',
    suite: 'window',
    timeout: 300,
  )
endforeach
