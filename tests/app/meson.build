window_test_dependencies = [app_dep, chart_profiles_dep, dependency('gtk4-x11', include_type: 'system')]

foreach name : ['files', 'interaction', 'table']
  test('window-' + name,
    executable('test-' + name, 'test-' + name + '.c', 'driver.c', dependencies: window_test_dependencies),
    depends: [rafter, rafter_gui],
    env: test_environment,
    is_parallel: false, # The display has one pointer.
    protocol: 'tap',
    suite: 'window',
    timeout: 300,
  )
endforeach
