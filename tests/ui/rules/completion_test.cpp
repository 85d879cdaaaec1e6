#include "support/registry.h"
#include "ui/rules/editor/completion.h"

#include <QTest>

using namespace busbar;

class CompletionTest : public QObject {
    Q_OBJECT

private slots:
    void offersWhatFitsThePlace_data()
    {
        QTest::addColumn<QString>("text"); // The cursor is at the bar.
        QTest::addColumn<QStringList>("choices");
        QTest::addColumn<QString>("replaced");
        QTest::newRow("a name") << "reg|" << QStringList{"region"} << "reg";
        QTest::newRow("a name that needs brackets") << "a = 1 AND eve|" << QStringList{"[event-kind]"} << "eve";
        QTest::newRow("sys. left out") << "lab|" << QStringList{"sys.Label"} << "lab";
        QTest::newRow("after sys.") << "sys.Co|" << QStringList{"ContentType", "CorrelationId"} << "Co";
        QTest::newRow("an operator") << "region l|" << QStringList{"LIKE"} << "l";
        QTest::newRow("after NOT") << "region NOT |" << QStringList{"IN", "LIKE"} << "";
        QTest::newRow("after IS NOT") << "region IS NOT |" << QStringList{"NULL"} << "";
        QTest::newRow("values") << "REGION = |" << QStringList{"'EU'", "'UK'"} << "";
        QTest::newRow("an open quote") << "region = 'u| OR a = 1" << QStringList{"'UK'"} << "'u";
        QTest::newRow("inside quotes") << "region = 'E|X' OR a = 1" << QStringList{"'EU'"} << "'EX'";
        QTest::newRow("a list") << "region NOT IN ('EU', U|" << QStringList{"'UK'"} << "U";
        QTest::newRow("a sys. value") << "sys.label <> |" << QStringList{"'order'"} << "";
        QTest::newRow("a statement") << "SET a = 1; r|" << QStringList{"REMOVE"} << "r";
        QTest::newRow("only what can be set") << "SET sys.Se|" << QStringList{"SessionId"} << "Se";
    }

    void offersWhatFitsThePlace()
    {
        QFETCH(QString, text);
        QFETCH(QStringList, choices);
        QFETCH(QString, replaced);
        const std::vector<TrafficRecord> traffic{
            {{.subject = "order", .properties = {{"region", QString("EU")}, {"event-kind", QString("new")}}}},
            {{.properties = {{"region", QString("UK")}}}}};
        const qsizetype cursor = text.indexOf('|');
        text.remove('|');
        const auto language = text.startsWith("SET") ? rules::Language::Action : rules::Language::Filter;

        ui::Completions offered = ui::completionsAt(text, cursor, language, rules::Vocabulary(traffic));
        offered.choices.sort();
        QCOMPARE(offered.choices, choices);
        QCOMPARE(offered.word.of(text), replaced);
    }
};

BUSBAR_TEST(CompletionTest);
#include "completion_test.moc"
