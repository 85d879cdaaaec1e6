add_executable(keystroke_bench EXCLUDE_FROM_ALL keystroke_bench.cpp ../../ui/explorer.cpp ../../ui/rules/workbench_user.cpp)
target_precompile_headers(keystroke_bench REUSE_FROM ui_test_headers)
target_link_libraries(keystroke_bench PRIVATE test_support busbar_ui)
