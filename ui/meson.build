ui_resources = import('gnome').compile_resources('rafter-resources', 'rafter.gresource.xml', c_name: 'rafter')
