# The packages that a program links. The header-only ones are needed only to build the harness itself.
find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(locbench_libdw REQUIRED IMPORTED_TARGET GLOBAL libdw>=0.188)
