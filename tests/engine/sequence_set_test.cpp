#include "engine/sequence_set.h"
#include "support/registry.h"

#include <QTest>

#include <rapidcheck.h>

namespace busbar::test {

class SequenceSetTest : public QObject {
    Q_OBJECT

private slots:
    void behavesAsAPlainSet()
    {
        QVERIFY(rc::check([](const std::vector<std::pair<bool, quint8>>& steps) {
            engine::SequenceSet runs;
            std::set<qint64> plain;
            for (const auto& [inserts, byte] : steps) {
                const qint64 number = byte % 12;
                if (inserts) {
                    runs.insert(number);
                    plain.insert(number);
                } else {
                    runs.erase(number);
                    plain.erase(number);
                }
                std::set<qint64> walked;
                for (auto next = runs.firstFrom(0); next; next = runs.firstFrom(*next + 1)) {
                    walked.insert(*next);
                }
                RC_ASSERT(walked == plain);
            }
        }));
    }
};

BUSBAR_TEST(SequenceSetTest);

} // namespace busbar::test

#include "sequence_set_test.moc"
