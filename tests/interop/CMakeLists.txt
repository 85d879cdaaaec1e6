# Debian installs its Azure SDK and Qpid Proton for its own interpreter, which may not be the first on the PATH.
find_program(BUSBAR_PYTHON NAMES python3 python HINTS /usr/bin)
if(NOT BUSBAR_PYTHON)
    set(BUSBAR_PYTHON "")
    message(STATUS "Python was not found, so the tests with official SDKs are left out")
else()
    foreach(suite IN ITEMS dotnet dotnet-old js python proton crossing)
        add_test(NAME interop/${suite}
            COMMAND "${BUSBAR_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${PROJECT_BINARY_DIR}" ${suite})
        set_tests_properties(interop/${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
    set_tests_properties(interop/dotnet interop/dotnet-old interop/crossing PROPERTIES RESOURCE_LOCK dotnet)
endif()

set_source_files_properties(../support/sdk_program.cpp TARGET_DIRECTORY test_support
    PROPERTIES COMPILE_DEFINITIONS BUSBAR_PYTHON="${BUSBAR_PYTHON}")
