# What a wheel holds besides its Python: the extension module, the program, and their licences.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS bindings/core.cpp)
target_link_libraries(_core PRIVATE steel_sweep_lib_study steel_sweep_source_root)

install(TARGETS _core LIBRARY DESTINATION steel_sweep)
install(TARGETS steel-sweep RUNTIME DESTINATION steel_sweep/bin)
install_terms(steel_sweep/licenses ${built_in_packages})
file(GLOB terms ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${terms} DESTINATION steel_sweep/licenses RENAME nanobind)
