#include "model/key_mask.h"
#include "support/registry.h"

#include <QTest>

namespace busbar {

class KeyMaskTest : public QObject {
    Q_OBJECT

private slots:
    void findsAKeyInAnySpelling()
    {
        const KeyMask mask({"ab+cd/efghijkl=", "another (key) of ours"});
        for (const QString spelling : {"ab+cd/efghijkl=", "ab+cd/efghijkl", "ab cd/efghijkl=", "ab%2Bcd%2Fefghijkl%3D",
                                       "%61b%2bcd/efghijkl=", "ab%252Bcd%252Fefghijkl%253D", "ab\\u002Bcd\\/efghijkl=",
                                       "ab\\\\u002bcd\\\\\\/efghijkl=", "another (key) of ours"}) {
            QCOMPARE(mask.hide("/x" + spelling + "y " + spelling), "/xREDACTEDy REDACTED");
        }
        QCOMPARE(mask.hide("AB+CD/EFGHIJKL= ab+cd"), "AB+CD/EFGHIJKL= ab+cd");
        QCOMPARE(KeyMask({"abcd//efghijkl"}).hide("/abcd/efghijkl"), "/REDACTED");
    }

    void findsALongKey()
    {
        const QString key = QString("k/+").repeated(300);
        QCOMPARE(KeyMask({key + '1', key + '2', key + '3'}).hide(key + "2!"), "REDACTED!");
    }

    void leavesWordsAloneThatAShortKeyMatches()
    {
        QCOMPARE(KeyMask({"secret", ""}).hide("Use a secret key."), "Use a secret key.");
    }
};

BUSBAR_TEST(KeyMaskTest);

} // namespace busbar

#include "key_mask_test.moc"
