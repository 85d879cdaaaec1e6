#include "support/registry.h"
#include "tests/ui/explorer.h"

#include <QApplication>

int main(int argc, char** argv)
{
    // Set BUSBAR_TEST_PLATFORM=xcb to watch the tests.
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("BUSBAR_TEST_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    const busbar::test::ThrowawaySettings settings;
    return busbar::test::runRegisteredTests();
}
