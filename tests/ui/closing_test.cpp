#include "explorer/launcher.h"
#include "model/data_folder.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "ui/shell/main_window.h"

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

} // namespace

class ClosingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void closingTheWindowUnderLoadStopsTheBrokerCleanly()
    {
        constexpr int clients = 4;
        const QTemporaryDir folder;
        const host::Options options{.dataFolder = folder.path(), .topology = oneQueue(), .ports = {0}};
        std::atomic<int> sent = 0;
        std::atomic<int> completed = 0;
        std::vector<std::future<void>> load;
        {
            ui::MainWindow window;
            const explorer::Launcher launcher(window, options);
            window.show();
            find(window, "address");
            const quint16 port = findRunningBroker(folder.path()).value().port.value();
            while (load.size() < clients) {
                load.push_back(std::async(std::launch::async, [&, port] { loadUntilClosed(port, sent, completed); }));
            }
            UI_VERIFY(completed > 200);
            QVERIFY(window.close());
        }
        std::ranges::for_each(load, &std::future<void>::get);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList({"busbar.db", "keys.json"}));

        // Each client's last call may have taken effect without an answer.
        RunningBroker restarted(options);
        const qint64 unanswered = restarted.info("work").counts.active - (sent - completed);
        QVERIFY2(std::abs(unanswered) <= clients, QByteArray::number(unanswered));
    }
};

BUSBAR_TEST(ClosingTest);

} // namespace busbar::test

#include "closing_test.moc"
