app_dependencies = [
  chart_dep,
  import_dep,
  declare_dependency(
    dependencies: [
      dependency('gtk4', version: '>= 4.8', include_type: 'system'),
      dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
    ],
    compile_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
  ),
]

app_library = static_library('rafter-app',
  'analysis-page.c',
  'application.c',
  'cells.c',
  'chart-actions.c',
  'chart-input.c',
  'chart-keys.c',
  'chart-view.c',
  'columns.c',
  'compare-button.c',
  'compare-row.c',
  'compare-versions.c',
  'dialogs.c',
  'document.c',
  'dots-button.c',
  'explanation-view.c',
  'export-button.c',
  'export-form.c',
  'export-job.c',
  'layout-memory.c',
  'layout.c',
  'limits-dialog.c',
  'lens-actions.c',
  'lens-bar.c',
  'lens-threads.c',
  'loop-table.c',
  'preferences-files.c',
  'pairing-dialog.c',
  'pairing-list.c',
  'preferences.c',
  'roofs-button.c',
  'roofs-editor.c',
  'roofs-list.c',
  'roofs-row.c',
  'row-menu.c',
  'row.c',
  'sorting.c',
  'split.c',
  'swatch.c',
  'view-state.c',
  'warning-bar.c',
  'window.c',
  '../cli/import-options.c',
  ui_resources,
  dependencies: app_dependencies,
)

# Whole, because nothing refers to the resources, which register themselves.
app_dep = declare_dependency(link_whole: app_library, dependencies: app_dependencies)

# The top meson.build declares the executable, so that it lies beside `rafter`.
rafter_gui_main = files('main.c')
