# Benchmarks are run by hand, through ./dev bench.
find_library(PROTON_LIBRARY qpid-proton)
if(PROTON_LIBRARY AND UNIX)
    add_executable(amqp_load amqp_load.cpp)
    target_link_libraries(amqp_load PRIVATE "${PROTON_LIBRARY}")
endif()

# busbar_window_bench(NAME sources...): a program that drives the real window with the tests' unoptimised helpers.
function(busbar_window_bench name)
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN} ../ui/audit.cpp ../ui/explorer.cpp)
    target_precompile_headers(${name} REUSE_FROM ui_test_headers)
    target_link_libraries(${name} PRIVATE test_support busbar_ui)
    # The linker keeps the first copy of each template, and that must be an optimised one.
    target_link_options(${name} PRIVATE LINKER:--whole-archive $<TARGET_FILE:busbar_model> $<TARGET_FILE:busbar_rules>
        $<TARGET_FILE:busbar_client> $<TARGET_FILE:busbar_ui> LINKER:--no-whole-archive)
endfunction()

if(BUSBAR_EXPLORER AND TARGET amqp_load)
    busbar_window_bench(keystroke_bench keystroke/keystroke_bench.cpp ../ui/rules/workbench_user.cpp)
    busbar_window_bench(window_bench window/window_bench.cpp window/stall_meter.cpp ../ui/steps.cpp)
    add_dependencies(window_bench amqp_load)
endif()
