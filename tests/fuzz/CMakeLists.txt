find_package(ZLIB REQUIRED)

add_executable(fuzz)
busbar_sources(fuzz FOLDERS . "${PROJECT_SOURCE_DIR}/ui/messages/body")
# These parsers need nothing else of their layers, which would double the build's time.
target_sources(fuzz PRIVATE ../../broker/flows/envelope.cpp ../../broker/host/websocket_stream.cpp)
target_include_directories(fuzz PRIVATE .. "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/broker")
target_link_libraries(fuzz PRIVATE busbar_amqp busbar_atom busbar_rules busbar_topology Qt6::Network ZLIB::ZLIB)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
