#include "../rules/generators.h"
#include "atom/entity_description.h"
#include "atom/envelope.h"
#include "atom/rule_description.h"
#include "model/http_record.h"
#include "model/wrapper.h"
#include "rules/printer.h"
#include "support/answer.h"
#include "support/registry.h"
#include "topology/export.h"
#include "topology/files.h"

#include <QRegularExpression>
#include <QTest>

#include <rapidcheck.h>

// Users' text stays text, whatever it would mean in the language that it is written into.

namespace busbar::test {
namespace {

using topology::Format;

QString awkwardText(const QStringList& more = {})
{
    const QStringList pieces{"[",  "]",   "'",   "\"", "\\", "$",      "%",   "{",      "}",    "${",
                             "%{", "]]>", "<a>", "&",  "\n", "\r",     "\t",  "&lt;",   "<!--", "//",
                             ",}", "%1",  " ",   "é",  "🚌", "\u2028", "'''", "\\u0041"};
    return *rc::gen::element<QString>("[", "x") + randomText(pieces + more, 6) +
           *rc::gen::element<QString>("]", "$", "\\");
}

QString textWithControls()
{
    return awkwardText({"\x01", "\x1b", "\x7f", QString(QChar(0)), QString(QChar(0x85)), QString(QChar(0xffff))});
}

/// The text in each place that takes any.
std::vector<Rule> rulesSaying(const QString& text)
{
    const QString name = QString(text).remove(QRegularExpression(R"([/\\\x00-\x1f])"));
    const QString sql = rules::print(rules::PropertyName{.name = text}) + " = " + *rules::printLiteral(text);
    return {{"correlation", CorrelationFilter{{.subject = text, .properties = {{text, text}}}}},
            {name, SqlExpression{sql}, SqlExpression{"SET " + sql}}};
}

Topology topologySaying(const QString& text)
{
    return {{{EntityKind::Topic, {"t"}, {.userMetadata = text}},
             {EntityKind::Subscription, {"t", "s"}, {}, rulesSaying(text)}}};
}

atom::Element throughXml(const atom::Element& description)
{
    return atom::contentOf(atom::parseXml(atom::printXml(atom::requestEntry(description))));
}

/// How a language writes text, after its specification.
struct Quoting {
    Format format;
    QString literal; ///< Matches nothing that holds an interpolation.
    QString escape;  ///< Captures a code point in hexadecimal, an escaped character, or an escaped opening.
};

const Quoting bicepQuoting{Format::Bicep, R"('((?:\\.|(?!\$\{)[^'\\\r\n])*)')", R"(\\u\{(\w+)\}|\\([\\'nrt$]))"};
const Quoting terraformQuoting{Format::Terraform, R"re("((?:\\.|\$\$\{|%%\{|(?![$%]\{)[^"\\\r\n])*)")re",
                               R"(\\u(\w{4})|\\([\\"nrt])|\$(\$\{)|%(%\{))"};

QString unescaped(const QString& literal, const Quoting& quoting)
{
    static const QHash<QString, QString> controls{{"n", "\n"}, {"r", "\r"}, {"t", "\t"}};
    QString text;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : QRegularExpression(quoting.escape).globalMatch(literal)) {
        const QString meant = match.captured(match.lastCapturedIndex());
        text += literal.sliced(copied, match.capturedStart() - copied);
        text +=
            match.lastCapturedIndex() == 1 ? QString(QChar(meant.toUShort(nullptr, 16))) : controls.value(meant, meant);
        copied = match.capturedEnd();
    }
    return text + literal.sliced(copied);
}

struct Source {
    QStringList literals;
    std::string code; ///< All that lies outside them, but for the symbols made of rules' names.
};

Source sourceSaying(const QString& text, const Quoting& quoting)
{
    QString exported = QString::fromUtf8(topology::exportAs(topologySaying(text), quoting.format).text);
    const QRegularExpression literal(quoting.literal);
    Source source;
    for (const QRegularExpressionMatch& match : literal.globalMatch(exported)) {
        source.literals << unescaped(match.captured(1), quoting);
    }
    source.code = exported.remove(literal).remove(QRegularExpression("rule_t_s\\w*")).toStdString();
    return source;
}

} // namespace

class AwkwardTextTest : public QObject {
    Q_OBJECT

private slots:
    void survivesAtom()
    {
        QVERIFY(rc::check([] {
            const Topology original = topologySaying(awkwardText());
            RC_ASSERT(atom::readEntity(throughXml(atom::entityRequest(original.entities[0]))).settings ==
                      original.entities[0].settings);
            for (const Rule& rule : original.entities[1].rules) {
                RC_ASSERT(atom::readRule(throughXml(atom::ruleRequest(rule))) == rule);
            }
        }));
    }

    void whatXmlCannotCarryIsMarkedInAnswersAndRefusedInRequests()
    {
        const QString mark(QChar::ReplacementCharacter);
        for (const char16_t odd : {0x0, 0x1, 0xd83d, 0xde8c, 0xffff}) {
            const QString text = QString("<\x02") + QChar(odd) + '>';
            const atom::Element answer = atom::parseXml(atom::printXml({"a", text, {{"b", text}}}));
            QCOMPARE(answer.text, '<' + mark + mark + '>');
            QCOMPARE(answer.attribute(u"b"), answer.text);
            const Rule rule = rulesSaying(QChar(odd)).front();
            QVERIFY(errorThrownBy([&] { throughXml(atom::ruleRequest(rule)); }).message().contains("cannot carry"));
        }
    }

    void survivesTheFormatsThatAreReadBack()
    {
        QVERIFY(rc::check([] {
            const Topology original = topologySaying(textWithControls());
            const std::vector<Rule>& rules = original.entities[1].rules;
            const auto reread = [&](Format format) {
                return topology::read(topology::exportAs(original, format).text).topology;
            };
            RC_ASSERT(reread(Format::Busbar) == original);
            const std::vector<Rule> inTemplate = reread(Format::Arm).entities.at(1).rules;
            RC_ASSERT(std::vector(inTemplate.begin(), inTemplate.end() - 1) == rules); // The last is `$Default`.
            std::vector<Rule> inEmulator = reread(Format::Emulator).entities.at(1).rules;
            inEmulator.at(1).name = rules[1].name; // The emulator takes only plain names.
            RC_ASSERT(inEmulator == rules);
        }));
    }

    void neverBecomesCodeInBicepOrTerraform()
    {
        QVERIFY(rc::check([] {
            const QString text = textWithControls();
            const Rule rule = rulesSaying(text).back();
            for (const Quoting& quoting : {bicepQuoting, terraformQuoting}) {
                const Source source = sourceSaying(text, quoting);
                RC_ASSERT(source.code == sourceSaying("not plain", quoting).code);
                RC_ASSERT(source.literals.count(text) >= 3);
                for (const QString& wanted :
                     {rule.name, std::get<SqlExpression>(rule.filter).text, rule.action->text}) {
                    RC_ASSERT(source.literals.contains(wanted));
                }
            }
        }));
    }

    void survivesWrappers()
    {
        QVERIFY(rc::check([] {
            const Wrapper wrapper{.metadata = {{awkwardText(), awkwardText()}}};
            for (const WrapperType type : {WrapperType::Json, WrapperType::Xml}) {
                RC_ASSERT(findWrapper(printWrapper(wrapper, type)) == wrapper);
            }
        }));
    }

    void aLoneSurrogateDoesNotHideASecretFromMasking()
    {
        QVERIFY(!withoutSecrets(QString("SharedAccessKey=c2VjcmV0;🚌").chopped(1)).contains("c2VjcmV0"));
    }
};

BUSBAR_TEST(AwkwardTextTest);

} // namespace busbar::test

#include "awkward_text_test.moc"
