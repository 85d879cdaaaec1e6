#include "explorer/launcher.h"
#include "model/data_folder.h"
#include "support/http_client.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "ui/shell/main_window.h"

#include <QProcess>
#include <QSettings>

namespace busbar::test {
namespace {

/// Sends until the broker has gone, and completes each second message.
void loadUntilClosed(quint16 port, std::atomic<int>& sent, std::atomic<int>& completed)
{
    HttpClient client(port);
    const auto call = [&](const QByteArray& method, const QByteArray& target) {
        HttpResponse response = client.request(method, target);
        if (response.status >= 300) {
            throw std::logic_error(response.body.toStdString());
        }
        return response;
    };
    std::ignore = errorThrownBy([&] {
        while (true) {
            call("POST", "/work/messages");
            if (++sent % 2 == 0) {
                call("DELETE", QUrl(call("POST", "/work/messages/head").header("Location")).path().toUtf8());
                ++completed;
            }
        }
    });
}

/// Clients that keep the broker of a data folder busy.
class Load {
public:
    explicit Load(const QString& folder) : m_folder(folder)
    {
        const quint16 port = findRunningBroker(folder).value().port.value();
        while (m_clients.size() < clientCount) {
            m_clients.push_back(
                std::async(std::launch::async, [this, port] { loadUntilClosed(port, m_sent, m_completed); }));
        }
    }

    bool isUnderWay() const { return m_completed > 200; }

    void verifyCleanStop()
    {
        std::ranges::for_each(m_clients, &std::future<void>::get);
        QCOMPARE(QDir(m_folder).entryList(QDir::Files), QStringList({"busbar.db", "keys.json"}));

        // Each client's last call may have taken effect without an answer.
        RunningBroker restarted({.dataFolder = m_folder, .ports = {0}});
        const qint64 unanswered = restarted.info("work").counts.active - (m_sent - m_completed);
        QVERIFY2(std::abs(unanswered) <= clientCount, QByteArray::number(unanswered));
    }

private:
    static constexpr int clientCount = 4;

    QString m_folder;
    std::atomic<int> m_sent = 0;
    std::atomic<int> m_completed = 0;
    std::vector<std::future<void>> m_clients;
};

host::Options withOneQueue(const QTemporaryDir& folder)
{
    return {.dataFolder = folder.path(), .topology = oneQueue(), .ports = {0}};
}

} // namespace

class ClosingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void closingTheWindowUnderLoadStopsTheBrokerCleanly()
    {
        const QTemporaryDir folder;
        std::optional<Load> load;
        {
            ui::MainWindow window;
            const explorer::Launcher launcher(window, withOneQueue(folder));
            window.show();
            find(window, "address");
            load.emplace(folder.path());
            UI_VERIFY(load->isUnderWay());
            QVERIFY(window.close());
        }
        load->verifyCleanStop();
    }

    void soDoesSigtermToTheProgram()
    {
#ifdef Q_OS_WIN
        QSKIP("Windows has no SIGTERM.");
#endif
        const QTemporaryDir folder;
        const QTemporaryDir settings;
        QVERIFY(RunningBroker(withOneQueue(folder)).info("work").counts.active == 0);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", settings.path());
        std::optional<Load> load;
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(builtProgram("busbar-explorer"), {"--data", folder.path(), "--port", "0"});
        UI_VERIFY(findRunningBroker(folder.path()).has_value());
        load.emplace(folder.path());
        UI_VERIFY(load->isUnderWay());

        program.terminate();
        QVERIFY(program.waitForFinished(uiTimeout));
        QCOMPARE(program.exitStatus(), QProcess::NormalExit);
        QCOMPARE(program.exitCode(), 0);
        load->verifyCleanStop();
    }
};

BUSBAR_TEST(ClosingTest);

} // namespace busbar::test

#include "closing_test.moc"
