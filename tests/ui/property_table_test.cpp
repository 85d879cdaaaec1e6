#include "support/registry.h"
#include "tests/ui/steps.h"
#include "ui/widgets/property_table.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QSignalSpy>

namespace busbar::test {

class PropertyTableTest : public QObject {
    Q_OBJECT

private slots:
    void takesTypedPropertiesFromTheKeyboard()
    {
        ui::PropertyTable table;
        const QAbstractItemModelTester tester(table.model());
        const QSignalSpy edits(&table, &ui::PropertyTable::edited);
        table.show();
        QVERIFY(QTest::qWaitForWindowActive(&table));

        for (const Qt::Key key : {Qt::Key_N, Qt::Key_O, Qt::Key_Tab, Qt::Key_I, Qt::Key_Tab, Qt::Key_4, Qt::Key_2,
                                  Qt::Key_Tab, Qt::Key_S, Qt::Key_Tab, Qt::Key_Tab, Qt::Key_7}) {
            press(key);
        }
        QVERIFY((table.properties() == Properties{{"no", qint64(42)}, {"s", QString("7")}}));
        QCOMPARE(edits.size(), 7);
    }

    void keepsEveryTypeThatItIsGiven()
    {
        const Properties properties{{"null", Null()},
                                    {"text", QString(" two\nlines ")},
                                    {"float", 0.1F},
                                    {"decimal", Decimal::fromText("12.50")},
                                    {"guid", QUuid::createUuid()},
                                    {"span", Ticks(1)},
                                    {"bytes", QByteArray("\0\1", 2)}};
        ui::PropertyTable table;
        table.setProperties(properties);
        QVERIFY(table.properties() == properties);
    }

    void marksAWrongRowUntilItIsRemoved()
    {
        ui::PropertyTable table;
        table.setProperties({{"kept", true}, {"total", qint32(1)}});
        const QModelIndex value = table.model()->index(1, 2);
        table.model()->setData(value, "many");
        QVERIFY(value.data(Qt::ToolTipRole).toString().contains("total"));
        QVERIFY_THROWS_EXCEPTION(Error, table.properties());

        table.setCurrentIndex(value);
        QTest::keyClick(&table, Qt::Key_Delete);
        QVERIFY((table.properties() == Properties{{"kept", true}}));
    }

    void refusesARepeatedName()
    {
        ui::PropertyTable table;
        table.setProperties({{"a", true}, {"a", false}});
        QVERIFY_THROWS_EXCEPTION(Error, table.properties());
    }
};

BUSBAR_TEST(PropertyTableTest);

} // namespace busbar::test

#include "property_table_test.moc"
