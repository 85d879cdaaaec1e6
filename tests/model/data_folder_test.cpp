#include "model/data_folder.h"
#include "model/error.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QTemporaryDir>
#include <QTest>

namespace busbar {

class DataFolderTest : public QObject {
    Q_OBJECT

private slots:
    void keepsKeysWhereOnlyTheUserCanReadThem()
    {
        const QTemporaryDir folder;
        QVERIFY(!readKeys(folder.path()));
        const RootKeys keys = RootKeys::random();
        writeKeys(folder.path(), keys);
        QVERIFY(readKeys(folder.path()) == keys);
#ifndef Q_OS_WIN
        QVERIFY(!QFile::permissions(folder.filePath("keys.json")).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
#endif
    }

    void namesADamagedKeysFileWithoutQuotingIt()
    {
        const QTemporaryDir folder;
        writePrivateFile(folder.filePath("keys.json"), R"({"primary": hush)");
        try {
            readKeys(folder.path());
            QFAIL("It was accepted.");
        } catch (const Error& error) {
            QVERIFY(error.message().contains("keys.json"));
            QVERIFY(!error.message().contains("hush"));
        }
    }

    void findsABrokerOnlyWhileItRuns()
    {
        const QTemporaryDir folder;
        const RootKeys keys = RootKeys::random();
        writeKeys(folder.path(), keys);
        ConnectionString address = ConnectionString::emulator();
        address.port = 1234;

        std::optional<AddressFile> running(std::in_place, folder.path(), address);
        const std::optional<ConnectionString> found = findRunningBroker(folder.path());
        QVERIFY(found);
        QCOMPARE(found->port, 1234);
        QCOMPARE(found->key, keys.local);
        QVERIFY(!test::contentsOf(folder.filePath("address")).contains(keys.local.toUtf8()));

        running.reset();
        QVERIFY(!findRunningBroker(folder.path()));
    }

    void ignoresAnAddressThatNoProcessStandsBehind()
    {
        const QTemporaryDir folder;
        writePrivateFile(folder.filePath("address"), ConnectionString::emulator().toString().toUtf8());
        QVERIFY(!findRunningBroker(folder.path()));
    }
};

BUSBAR_TEST(DataFolderTest);

} // namespace busbar

#include "data_folder_test.moc"
