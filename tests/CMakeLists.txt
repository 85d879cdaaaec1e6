find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Optimising the tests themselves would double the build's time and gain nothing.
set(unoptimised $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
add_compile_options($<$<CONFIG:Release>:${unoptimised}>)

# Qt Test bakes each target's folders into its flags, which would defeat shared headers and the compiler cache.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
set(test_libraries Qt6::Test Qt6::Network nlohmann_json::nlohmann_json)
busbar_headers(test_headers LINK ${test_libraries} HEADERS ${BUSBAR_COMMON_HEADERS} <QSignalSpy> <QTcpSocket> <QTest>)

add_library(test_support STATIC)
busbar_sources(test_support FOLDERS support HEADERS test_headers)
target_include_directories(test_support PUBLIC .)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS BUSBAR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ${test_libraries} busbar_host busbar_store busbar_client)

# busbar_test_program(NAME FOLDERS folders... HEADERS precompiled): one program, and a CTest test for each of its
# files named *_test.cpp. tests/rules/parser_test.cpp is the test "rules/parser".
function(busbar_test_program name)
    add_executable(${name})
    busbar_sources(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support rapidcheck)
    get_target_property(sources ${name} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(NORMAL_PATH source)
        if(source MATCHES "^.*/tests/(.*)_test\\.cpp$")
            add_test(NAME ${CMAKE_MATCH_1} COMMAND ${name} ${CMAKE_MATCH_1})
            set_tests_properties(${CMAKE_MATCH_1} PROPERTIES TIMEOUT 300)
        endif()
    endforeach()
endfunction()

if(NOT BUSBAR_TEST_FOLDERS) # The cross build for Windows asks for fewer.
    set(BUSBAR_TEST_FOLDERS model rules topology engine store access amqp blobs flows http host client cli crash limits)
endif()
busbar_test_program(broker_tests FOLDERS ${BUSBAR_TEST_FOLDERS} HEADERS test_headers)
target_sources(broker_tests PRIVATE broker_tests.cpp)
add_dependencies(broker_tests busbar)
target_link_libraries(broker_tests PRIVATE busbar_rules busbar_topology busbar_amqp busbar_atom busbar_http
    busbar_blobs busbar_flows Qt6::Sql)

if(LINUX)
    add_subdirectory(disk_shim)
endif()

if(BUSBAR_EXPLORER)
    busbar_headers(ui_test_headers LINK ${test_libraries} Qt6::Widgets
        HEADERS ${BUSBAR_COMMON_HEADERS} <QSignalSpy> <QTest> <QtWidgets>)
    busbar_test_program(ui_tests FOLDERS ui HEADERS ui_test_headers)
    target_sources(ui_tests PRIVATE ../app/explorer/launcher.cpp ../app/explorer/launcher.h)
    target_include_directories(ui_tests PRIVATE ../app)
    target_link_libraries(ui_tests PRIVATE busbar_ui ZLIB::ZLIB)
    add_dependencies(ui_tests busbar busbar-explorer)
endif()

add_subdirectory(interop)
add_subdirectory(bench)
