# Benchmarks are run by hand, through ./dev bench.
find_library(PROTON_LIBRARY qpid-proton)
if(PROTON_LIBRARY AND UNIX)
    add_executable(amqp_load amqp_load.cpp)
    target_link_libraries(amqp_load PRIVATE "${PROTON_LIBRARY}")
endif()
