#include "client/pubsub/calls.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"

#include <QClipboard>
#include <QProcess>
#include <QtWidgets>

namespace busbar::ui {

using namespace test;

class PubSubPageTest : public QObject {
    Q_OBJECT

    std::optional<RunningBroker> m_broker;
    std::optional<Explorer> m_explorer;

    QString copied(const QString& field)
    {
        click(*m_explorer->find(field), "copy");
        return QApplication::clipboard()->text();
    }

    static QString run(const QString& command)
    {
        QProcess shell;
        shell.start("sh", {"-c", command + " --silent --noproxy '*'"});
        shell.waitForFinished(uiTimeout);
        return QString::fromUtf8(shell.readAll());
    }

    void chooseTab(int index)
    {
        auto* tabs = m_explorer->find<QTabBar>("pubSubTabs");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

    client::PubSubStatus status()
    {
        return m_explorer->ask<client::PubSubStatus>(
            [&](auto reply) { client::readPubSub(*m_explorer->broker().control(), reply); });
    }

private slots:
    void init()
    {
        m_broker.emplace();
        m_explorer.emplace(m_broker->withHost([](host::Host& host) { return host.runConnectionString(); }));
        clickInTree(*m_explorer, "PubSub");
    }

    void cleanup() { m_explorer.reset(); }

    void itsCommandsWorkAsCopied()
    {
        if (QStandardPaths::findExecutable("curl").isEmpty() || QStandardPaths::findExecutable("sh").isEmpty()) {
            QSKIP("It needs curl and a POSIX shell.");
        }
        QCOMPARE(copied("v1SwaggerUrl"), QString("http://localhost:%1/swagger/docs/v1").arg(m_broker->port()));
        m_explorer->screenshot("pubsub-v1");
        QVERIFY(run(copied("v1SubscribeCommand")).startsWith("HTTP/1.1 202"));
        QVERIFY(run(copied("v1PublishCommand")).startsWith("HTTP/1.1 202"));
        const Json messages = parseJson(run(copied("v1SubscribeCommand")).section("\r\n\r\n", 1).toUtf8());
        const QString token = fromJson<QString>(messages.at(0).at("LockToken"));
        QVERIFY(run(copied("v1AcknowledgeCommand").replace("LOCK_TOKEN", token)).startsWith("HTTP/1.1 200"));

        chooseTab(1);
        QVERIFY(run(copied("v2SubscribeCommand")).endsWith("[]"));
        QVERIFY(run(copied("v2PublishCommand")).endsWith("successfully."));
        QVERIFY(run(copied("v2SubscribeCommand")).contains("eyJpZCI6N30="));
        QVERIFY(run(copied("v2AcknowledgeCommand")).endsWith("successfully."));

        chooseTab(2);
        m_explorer->screenshot("pubsub-blobs");
        QVERIFY(run(copied("blobUploadCommand")).contains("sig="));
        const QString url = fromJson<QString>(parseJson(run(copied("blobLinksCommand")).toUtf8()).at("url"));
        QCOMPARE(run("curl '" + url + '\''), "{\"id\":7}");
    }

    void showsNoKeyAndRegeneratesOneAtATime()
    {
        const RootKeys before = status().keys;
        QCOMPARE(copied("primaryKey"), before.primary);
        for (const QPlainTextEdit* view : m_explorer->window().findChildren<QPlainTextEdit*>()) {
            QVERIFY(!view->toPlainText().contains(before.primary) && !view->toPlainText().contains(before.secondary));
        }

        m_explorer->click("primaryKeyRegenerate");
        m_explorer->click("confirm");
        UI_COMPARE(bannerText(*m_explorer, "pubSubBanner"), "The new key is in force.");
        const QString primary = copied("primaryKey");
        QVERIFY(primary != before.primary);
        QVERIFY(copied("v1PublishCommand").contains(primary));
        QCOMPARE(copied("secondaryKey"), before.secondary);

        m_explorer->click("secondaryKeyRegenerate"); // The window still gets in.
        m_explorer->click("confirm");
        UI_VERIFY(copied("secondaryKey") != before.secondary);
        QCOMPARE(copied("primaryKey"), primary);
    }

    void savesSettingsAndKeepsAMistakeToCorrect()
    {
        chooseTab(3);
        retype(m_explorer->find("claimCheckBytes"), "1,000");
        retype(m_explorer->find("v2RecoverAfter"), "soon");
        m_explorer->click("v2RecoverDeferred");
        m_explorer->click("savePubSub");
        QVERIFY(bannerText(*m_explorer, "pubSubBanner").startsWith("V2 recovers after: "));
        m_explorer->screenshot("pubsub-settings");

        retype(m_explorer->find("v2RecoverAfter"), "5 min");
        m_explorer->click("savePubSub");
        UI_COMPARE(bannerText(*m_explorer, "pubSubBanner"), "Saved.");
        QVERIFY(status().settings == (PubSubSettings{.claimCheckBytes = 1000,
                                                     .v2RecoverDeferred = true,
                                                     .v2RecoverAfter = std::chrono::minutes(5)}));
    }

    void saysWhyThePublicKeyShowsNothing()
    {
        m_explorer.reset();
        const Explorer visitor(m_broker->connectionString());
        for (const auto& [node, notice] : {std::pair{"PubSub", "pubSubUnavailable"}, {"Flows", "flowsUnavailable"}}) {
            clickInTree(visitor, node);
            const auto explains = [](const QLabel* label) { return label->text().contains("secret key"); };
            UI_VERIFY(std::ranges::any_of(visitor.find(notice)->findChildren<QLabel*>(), explains));
        }
    }
};

BUSBAR_TEST(PubSubPageTest);

} // namespace busbar::ui

#include "pubsub_page_test.moc"
