#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/memory_keychain.h"
#include "tests/ui/steps.h"

#include <QtWidgets>

namespace busbar::test {
namespace {

void submitRemote(const Explorer& explorer, const QString& connectionString, const QString& name = "staging")
{
    explorer.find<QLineEdit>("remoteString")->setText(connectionString);
    explorer.find<QLineEdit>("remoteName")->setText(name);
    explorer.click("accept");
}

QString everySetting()
{
    const QSettings settings;
    QStringList values;
    for (const QString& key : settings.allKeys()) {
        values.append(key + '=' + settings.value(key).toString());
    }
    return values.join('\n');
}

QAction* actionNamed(const Explorer& explorer, const QString& name)
{
    return explorer.window().findChild<QAction*>(name);
}

} // namespace

class RemotesTest : public QObject {
    Q_OBJECT

private slots:
    void keepsAConnectionStringInTheKeychainOnly()
    {
        const RunningBroker remote(oneQueue());
        const QString key = ConnectionString::parse(remote.ownerConnectionString()).key;
        Explorer explorer;
        explorer.trigger("addRemote");
        explorer.screenshot("remote-dialog");
        submitRemote(explorer, remote.ownerConnectionString());
        UI_COMPARE(treeRows(explorer), QStringList({"staging: remote, read-only", "work: 0 messages"}));
        QCOMPARE(explorer.window().windowTitle(), "staging (remote) – Busbar");
        QVERIFY(explorer.keychain().secrets.values().value(0).contains(key));
        QVERIFY(everySetting().contains("staging") && !everySetting().contains(key));
        explorer.unlock();

        explorer.restartWindow();
        QCOMPARE(treeRows(explorer), QStringList("staging: remote, read-only"));
        clickInTree(explorer, "staging");
        UI_VERIFY(treeRows(explorer).contains("work: 0 messages"));

        explorer.trigger("removeRemote");
        explorer.click("confirm");
        QCOMPARE(treeRows(explorer), QStringList());
        QVERIFY(explorer.keychain().secrets.isEmpty() && !everySetting().contains("staging"));
        QCOMPARE(explorer.window().windowTitle(), "Busbar");
    }

    void keepsNothingWithoutAKeychainAndSaysSo()
    {
        const RunningBroker remote(oneQueue());
        const Explorer explorer;
        explorer.keychain().present = false;
        explorer.trigger("addRemote");
        submitRemote(explorer, remote.ownerConnectionString());
        QVERIFY(bannerText(explorer, "notice").contains("is not kept"));
        UI_VERIFY(treeRows(explorer).contains("work: 0 messages"));
        QVERIFY(!everySetting().contains("remotes"));
    }

    void signsInWithTheAzLoginAndNeedsNoKeychain()
    {
#ifdef Q_OS_WIN
        QSKIP("The stand-in for az is a shell script.");
#endif
        const QTemporaryDir folder;
        const Time expiry = wallTime() + std::chrono::hours(1);
        QFile az(folder.filePath("az"));
        QVERIFY(az.open(QIODevice::WriteOnly) && az.setPermissions(QFile::ReadOwner | QFile::ExeOwner));
        az.write("#!/bin/sh\necho '{\"accessToken\": \"" + entraToken(expiry) +
                 "\", \"expires_on\": " + QByteArray::number(expiry.time_since_epoch().count() / 1000) + "}'\n");
        az.close();
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", folder.path().toLocal8Bit());

        RunningBroker remote(
            host::Options{.dataFolder = folder.filePath("data"), .topology = oneQueue(), .ports = {0}});
        Explorer explorer;
        explorer.keychain().present = false;
        explorer.trigger("addRemote");
        explorer.click("byLogin");
        explorer.find<QLineEdit>("remoteHost")->setText(QString("localhost:%1").arg(remote.port()));
        explorer.find<QLineEdit>("remoteName")->setText("staging");
        explorer.find<QLineEdit>("remoteCaFile")->setText(remote.certificatePath());
        explorer.screenshot("remote-login");
        explorer.click("accept");
        UI_VERIFY(treeRows(explorer).contains("work: 0 messages"));

        explorer.restartWindow();
        clickInTree(explorer, "staging");
        UI_VERIFY(treeRows(explorer).contains("work: 0 messages"));
    }

    void offersToForgetWhatTheKeychainHasLost()
    {
        const RunningBroker remote(oneQueue());
        Explorer explorer;
        explorer.trigger("addRemote");
        submitRemote(explorer, remote.ownerConnectionString());
        UI_COMPARE(explorer.keychain().secrets.size(), 1);
        explorer.keychain().secrets.clear();
        explorer.restartWindow();
        QVERIFY(bannerText(explorer, "notice").startsWith("The remote namespace staging cannot be opened"));
        explorer.click("bannerOffer");
        QVERIFY(!everySetting().contains("staging"));
    }

    void namesWhatIsWrongWithAConnection()
    {
        const RunningBroker remote(oneQueue());
        const Explorer explorer;
        explorer.trigger("addRemote");
        submitRemote(explorer, "SharedAccessKeyName=a;SharedAccessKey=b");
        QVERIFY(bannerText(explorer, "remoteBanner").contains("Endpoint"));
        submitRemote(explorer, remote.ownerConnectionString(), "local broker");
        QVERIFY(bannerText(explorer, "remoteBanner").contains("Choose another name"));

        ConnectionString wrong = ConnectionString::parse(remote.ownerConnectionString());
        wrong.key = randomKey();
        submitRemote(explorer, wrong.toString());
        UI_VERIFY(!bannerText(explorer, "remoteBanner").startsWith("Connecting"));
        QVERIFY(!bannerText(explorer, "remoteBanner").contains(wrong.key));
        QVERIFY(treeRows(explorer).isEmpty() && explorer.keychain().secrets.isEmpty());
    }

    void isReadOnlyUntilUnlocked()
    {
        const QTemporaryDir folder;
        RunningBroker remote(host::Options{.dataFolder = folder.path(), .topology = oneQueue(), .ports = {0}});
        const Explorer explorer(oneQueue());
        explorer.addRemote("staging", remote);
        explorer.goTo("work", ui::Tab::Properties);
        retype(explorer.find("maxDeliveryCount"), "3");
        QVERIFY(!explorer.find("saveProperties")->isEnabled());
        QVERIFY(explorer.find("saveProperties")->toolTip().contains("read-only"));
        for (const char* name : {"send", "newQueue", "deleteEntity", "import"}) {
            QVERIFY2(!actionNamed(explorer, name)->isEnabled() &&
                         actionNamed(explorer, name)->toolTip().contains("read-only"),
                     name);
        }
        explorer.screenshot("remote-locked");

        explorer.unlock();
        QVERIFY(labelText(explorer, "remoteState").contains("unlocked"));
        explorer.click("saveProperties");
        UI_COMPARE(bannerText(explorer, "propertiesBanner"), "Saved.");
        QCOMPARE(remote.info("work").description.settings.maxDeliveryCount, 3);
        QCOMPARE(explorer.entity("work").description.settings.maxDeliveryCount, 10);
        for (const char* name : {"trace", "advanceClock", "pauseClock", "injectFault", "reset", "newFlow"}) {
            QVERIFY2(!actionNamed(explorer, name)->isEnabled(), name);
        }
        explorer.screenshot("remote-unlocked");

        explorer.trigger("lock");
        QVERIFY(!actionNamed(explorer, "send")->isEnabled());
        clickInTree(explorer, "Local broker");
        QVERIFY(actionNamed(explorer, "send")->isEnabled() && actionNamed(explorer, "reset")->isEnabled());
    }

    void asksAboutEditsBeforeLeavingANamespace()
    {
        RunningBroker remote(oneQueue());
        const Explorer explorer;
        explorer.addRemote("staging", remote);
        explorer.goTo("work", ui::Tab::Properties);
        retype(explorer.find("maxDeliveryCount"), "3");
        clickInTree(explorer, "Local broker");
        QVERIFY(!explorer.find("saveEdits")->isEnabled());
        explorer.click("cancel");
        QCOMPARE(explorer.find<QTreeView>("entityTree")->currentIndex().data(), "work");
        clickInTree(explorer, "Local broker");
        explorer.click("discardEdits");
        QVERIFY(explorer.find("connectionString"));
    }

    void editsRulesAgainstPeekedMessages()
    {
        const Explorer other(sampleTopology());
        other.trigger("sendSample");
        UI_COMPARE(other.entity("purchase-orders").counts.arrived, 10);
        other.window().hide();
        const Explorer explorer;
        explorer.addRemote("staging", other.host());
        explorer.screenshot("remote-overview");

        explorer.goTo("purchase-orders", ui::Tab::Routing);
        UI_VERIFY(labelText(explorer, "testOrigin").startsWith('#'));
        explorer.screenshot("remote-routing");
        explorer.click("pickMessage");
        UI_COMPARE(explorer.find<QTableView>("pickedMessages")->model()->rowCount(), 9); // One matched no rule.
        explorer.click("accept");

        explorer.goTo("purchase-orders/subscriptions/harbour-foods", ui::Tab::Rules);
        explorer.click("removeRule");
        QVERIFY(!explorer.find("saveRules")->isEnabled());
        explorer.unlock();
        explorer.click("saveRules");
        UI_VERIFY(other.entity("purchase-orders/subscriptions/harbour-foods").description.rules.empty());
    }
};

BUSBAR_TEST(RemotesTest);

} // namespace busbar::test

#include "remotes_test.moc"
