# The packages that a program links. The header-only ones are needed only to build the harness itself.
find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
