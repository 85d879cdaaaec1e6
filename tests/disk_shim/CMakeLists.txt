# The crash tests preload this into a broker, to fail its syncs and to learn what a power cut would leave.
add_library(disk_shim MODULE disk_shim.cpp)
set_target_properties(disk_shim PROPERTIES
    AUTOMOC OFF PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(broker_tests disk_shim)
