# QScintilla comes with a qmake project only. This builds its DLL, without printing, from the folder in SOURCE.
cmake_minimum_required(VERSION 3.25)
project(QScintilla LANGUAGES CXX)
find_package(Qt6 REQUIRED COMPONENTS Widgets)

file(GLOB sources "${SOURCE}/src/*.cpp" "${SOURCE}/src/*.h" "${SOURCE}/src/Qsci/*.h"
    "${SOURCE}/scintilla/src/*.cpp" "${SOURCE}/scintilla/lexlib/*.cpp" "${SOURCE}/scintilla/lexers/*.cpp")
list(FILTER sources EXCLUDE REGEX "qsciprinter|MacPasteboardMime")

add_library(qscintilla2_qt6 SHARED ${sources})
set_target_properties(qscintilla2_qt6 PROPERTIES AUTOMOC ON)
target_include_directories(qscintilla2_qt6 PRIVATE
    "${SOURCE}/src" "${SOURCE}/scintilla/include" "${SOURCE}/scintilla/lexlib" "${SOURCE}/scintilla/src")
target_compile_definitions(qscintilla2_qt6 PRIVATE
    QSCINTILLA_MAKE_DLL SCINTILLA_QT SCI_LEXER INCLUDE_DEPRECATED_FEATURES)
target_link_libraries(qscintilla2_qt6 PRIVATE Qt6::Widgets)

install(TARGETS qscintilla2_qt6)
install(DIRECTORY "${SOURCE}/src/Qsci" TYPE INCLUDE)
