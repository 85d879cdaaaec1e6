#include "explorer/launcher.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "ui/shell/desk.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/banner.h"

#include <QTcpServer>
#include <QtWidgets>

namespace busbar::test {
namespace {

struct Launched {
    explicit Launched(const host::Options& options) : launcher(window, options) { window.show(); }

    QString problem()
    {
        QStringList texts;
        for (const QLabel* label : find(window, "startProblem")->findChildren<QLabel*>()) {
            texts.append(label->text());
        }
        return texts.join(' ').trimmed();
    }

    QString address() { return find<QLabel>(window, "address")->text(); }
    QString notice() { return find<ui::Banner>(window, "notice")->text(); }

    ui::MainWindow window;
    explorer::Launcher launcher;
};

} // namespace

class LauncherTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void offersAnotherPortAndRemembersIt()
    {
        QTcpServer other;
        QVERIFY(other.listen(QHostAddress::LocalHost));
        const host::Options options{.ports = {other.serverPort()}};
        int offered = 0;
        {
            Launched first(options);
            QVERIFY(first.problem().startsWith(QString("Port %1 is in use").arg(other.serverPort())));
            screenshot(first.window, "port-taken");
            offered = find<QSpinBox>(first.window, "otherPort")->value();
            click(first.window, "usePort");
            UI_COMPARE(first.address(), QString("localhost:%1").arg(offered));
        }
        Launched second(options);
        UI_COMPARE(second.address(), QString("localhost:%1").arg(offered));
        QCOMPARE(second.notice(),
                 QString("Port %1 is in use, so Busbar listens on %2 instead.").arg(other.serverPort()).arg(offered));
    }

    void triesAgainOnceThePortIsFree()
    {
        QTcpServer other;
        QVERIFY(other.listen(QHostAddress::LocalHost));
        const quint16 port = other.serverPort();
        Launched launched({.ports = {port}});
        find(launched.window, "startProblem");
        other.close();
        click(launched.window, "tryAgain");
        UI_COMPARE(launched.address(), QString("localhost:%1").arg(port));
    }

    void attachesToTheBrokerOnItsFolder()
    {
        const QTemporaryDir folder;
        const RunningBroker running(host::Options{.dataFolder = folder.path(), .topology = oneQueue(), .ports = {0}});
        Launched launched({.dataFolder = folder.path(), .ports = {running.port()}});
        UI_COMPARE(launched.address(), QString("localhost:%1").arg(running.port()));
        QVERIFY(launched.notice().startsWith("A broker already runs"));
        UI_VERIFY(launched.window.desk()->local().connection().catalog().find({"work"}));

        launched.window.findChild<QAction*>("about")->trigger();
        click(*find(launched.window, "dataFolder"), "copy");
        QCOMPARE(QApplication::clipboard()->text(), QDir::toNativeSeparators(folder.path()));
        screenshot(launched.window, "about");
    }

    void answersWithoutADisplay_data()
    {
        QTest::addColumn<QString>("argument");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("help") << "--help" << 0 << QByteArray("--memory");
        QTest::newRow("version") << "--version" << 0 << QByteArray("busbar-explorer ");
        QTest::newRow("bad usage") << "--port=many" << 2 << QByteArray("--port takes a number");
    }

    void answersWithoutADisplay()
    {
        QFETCH(QString, argument);
        QFETCH(int, status);
        QFETCH(QByteArray, text);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("QT_QPA_PLATFORM", "none"); // Opening a window would abort.
        QProcess program;
        program.setProcessEnvironment(environment);
        program.setProcessChannelMode(QProcess::MergedChannels);
        program.start(builtProgram("busbar-explorer"), {argument});
        QVERIFY(program.waitForFinished(uiTimeout));
        QCOMPARE(program.exitCode(), status);
        QVERIFY(program.readAll().contains(text));
    }

    void saysWhyTheBrokerCannotStart()
    {
        QTemporaryFile notAFolder;
        QVERIFY(notAFolder.open());
        Launched launched({.dataFolder = notAFolder.fileName(), .ports = {0}});
        QVERIFY(launched.problem().startsWith("The broker did not start"));
        QVERIFY(launched.problem().contains(notAFolder.fileName()));
    }
};

BUSBAR_TEST(LauncherTest);

} // namespace busbar::test

#include "launcher_test.moc"
