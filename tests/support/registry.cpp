#include "support/registry.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>
#include <QTest>

#include <map>

namespace busbar::test {
namespace {

std::map<QString, TestFactory>& registry()
{
    static std::map<QString, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* sourceFile, TestFactory factory) noexcept
{
    const QString name = QDir::cleanPath(sourceFile).section("tests/", -1).remove("_test.cpp");
    return registry().emplace(name, factory).second;
}

int runRegisteredTests()
{
    QStandardPaths::setTestModeEnabled(true);
    if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
        qputenv("RC_PARAMS", "seed=1");
    }

    QStringList arguments = QCoreApplication::arguments();
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    // Qt 6.4's handler can loop for ever after an uncaught exception, instead of ending the program.
    arguments << "-nocrashhandler";
    int ran = 0;
    int failed = 0;
    for (const auto& [name, create] : registry()) {
        if (wanted.isEmpty() || name == wanted || name.startsWith(wanted + '/')) {
            ++ran;
            failed += QTest::qExec(create().get(), arguments);
        }
    }
    if (ran == 0) {
        qCritical("No test is named %s", qPrintable(wanted));
    }
    return ran > 0 && failed == 0 ? 0 : 1;
}

} // namespace busbar::test
