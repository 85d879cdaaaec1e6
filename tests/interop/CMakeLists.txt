# Debian installs its Azure SDK and Qpid Proton for its own interpreter, which may not be the first on the PATH.
find_program(BUSBAR_PYTHON NAMES python3 python HINTS /usr/bin)
if(NOT BUSBAR_PYTHON)
    set(BUSBAR_PYTHON "")
    message(STATUS "Python was not found, so the tests with official SDKs and those of the manual are left out")
else()
    foreach(suite IN ITEMS dotnet dotnet-old js python proton crossing)
        add_test(NAME interop/${suite}
            COMMAND "${BUSBAR_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${PROJECT_BINARY_DIR}" ${suite})
        set_tests_properties(interop/${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
    foreach(check IN ITEMS links help examples xunit)
        add_test(NAME docs/${check}
            COMMAND "${BUSBAR_PYTHON}" -B "${PROJECT_SOURCE_DIR}/tests/docs/run.py" "${PROJECT_BINARY_DIR}" ${check})
        set_tests_properties(docs/${check} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
            ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
    endforeach()
    set_tests_properties(interop/dotnet interop/dotnet-old interop/crossing docs/xunit PROPERTIES RESOURCE_LOCK dotnet)
endif()

set_source_files_properties(../support/sdk_program.cpp TARGET_DIRECTORY test_support
    PROPERTIES COMPILE_DEFINITIONS BUSBAR_PYTHON="${BUSBAR_PYTHON}")
