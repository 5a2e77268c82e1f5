# Built the same way whatever the build type: its profile is the point.
example_program = executable('rafter-example', 'example.c',
  c_args: cc.get_supported_arguments('-ftree-vectorize', '-ffp-contract=fast'),
  override_options: ['optimization=2', 'debug=true', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  install: get_option('gui'),
  install_dir: example_folder,
)
