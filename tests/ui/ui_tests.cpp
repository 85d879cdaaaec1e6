#include "support/registry.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

int main(int argc, char** argv)
{
    // Set BUSBAR_TEST_PLATFORM=xcb to watch the tests.
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("BUSBAR_TEST_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Busbar");

    const QTemporaryDir settings;
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());

    busbar::ui::applyScheme(busbar::ui::Scheme::Light);
    return busbar::test::runRegisteredTests();
}
