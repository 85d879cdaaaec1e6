#include "amqp/wire.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/shop.h"

#ifdef Q_OS_UNIX
#include <sys/resource.h>

#include <csignal>
#endif

namespace busbar::test {

class FullDiskTest : public QObject {
    Q_OBJECT

private slots:
    void aSendThatCannotBeStoredIsNotAccepted()
    {
#ifdef Q_OS_UNIX
        const QTemporaryDir folder;
        host::Options options = RunningBroker::defaults();
        options.dataFolder = folder.path();
        options.topology = shopTopology();
        RunningBroker broker(options);
        const auto sendOne = [&](qsizetype size) {
            Wire wire(broker);
            wire.logIn();
            wire.transfer(wire.sender("invoices"), bytesOf({.body = Body::fromData(QByteArray(size, 'x'))}));
            return wire.next();
        };
        QVERIFY(sendOne(1).code() == amqp::descriptor::Disposition);

        {
            // No file of this process may grow any further.
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit full{static_cast<rlim_t>(QFileInfo(folder.filePath("busbar.db-wal")).size()), usual.rlim_max};
            std::ignore = std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &full);
            const auto makeRoom = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });

            const Frame answer = sendOne(200'000);
            QVERIFY(answer.code() == amqp::descriptor::Close && answer.body.contains("busbar.db"));
            QVERIFY(errorThrownBy([&] { sendOne(1); }).message().contains("busbar.db"));
        }
        QTRY_VERIFY_WITH_TIMEOUT(
            errorThrownBy([&] { broker.create({EntityKind::Queue, {"new"}}); }).kind() != ErrorKind::Storage, 60'000);
        QVERIFY(sendOne(1).field(4).descriptor() == amqp::descriptor::Accepted);
#else
        QSKIP("This needs a limit on file sizes.");
#endif
    }
};

BUSBAR_TEST(FullDiskTest);

} // namespace busbar::test

#include "full_disk_test.moc"
