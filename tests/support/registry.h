#pragma once

#include <QObject>

#include <memory>

namespace busbar::test {

using TestFactory = std::unique_ptr<QObject> (*)();

bool registerTest(const char* sourceFile, TestFactory factory) noexcept;

/// Runs `PROGRAM [NAME] [Qt Test arguments]`. NAME is a test such as `rules/parser`, or a folder such as `rules`.
int runRegisteredTests();

} // namespace busbar::test

/// Registers a Qt Test class under its file's name: tests/rules/parser_test.cpp becomes `rules/parser`.
#define BUSBAR_TEST(Class)                                                                                             \
    const bool registered##Class =                                                                                     \
        busbar::test::registerTest(__FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); })
