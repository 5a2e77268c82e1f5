install_data('rafter.schema.json', 'rafter-settings.schema.json', install_dir: get_option('datadir') / 'rafter')

subdir('examples')
