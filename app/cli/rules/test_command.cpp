#include "cli/console.h"
#include "cli/rules/rules_commands.h"
#include "rules/rule_tests.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>

namespace busbar::cli {
namespace {

struct RuleTestResult {
    QString name;
    QStringList differences;
};

struct RuleSuiteResult {
    QString topic;
    std::vector<RuleTestResult> tests;
    qint64 failures = 0;
};

RuleSuiteResult runSuite(const TopicInFile& topic)
{
    RuleSuiteResult suite{topic.rules.name()};
    for (const RuleTest& test : topic.tests) {
        suite.tests.push_back({test.name, rules::runTest(topic.rules, test)});
        suite.failures += suite.tests.back().differences.isEmpty() ? 0 : 1;
    }
    return suite;
}

/// XML has no way to write most control characters.
QString fitForXml(QString text)
{
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return text.replace(forbidden, QString(QChar::ReplacementCharacter));
}

QByteArray toJUnit(const std::vector<RuleSuiteResult>& suites)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const RuleSuiteResult& suite : suites) {
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", suite.topic);
        xml.writeAttribute("tests", QString::number(suite.tests.size()));
        xml.writeAttribute("failures", QString::number(suite.failures));
        xml.writeAttribute("errors", "0");
        for (const RuleTestResult& test : suite.tests) {
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", suite.topic);
            xml.writeAttribute("name", fitForXml(test.name));
            if (!test.differences.isEmpty()) {
                xml.writeStartElement("failure");
                xml.writeAttribute("message", fitForXml(test.differences.front()));
                xml.writeCharacters(fitForXml(test.differences.join(u'\n')));
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes;
}

void printSuite(const RuleSuiteResult& suite, bool asJson)
{
    for (const RuleTestResult& test : suite.tests) {
        const bool passed = test.differences.isEmpty();
        if (asJson) {
            printJsonLine({{"topic", toJson(suite.topic)},
                           {"test", toJson(test.name)},
                           {"passed", passed},
                           {"differences", listToJson(test.differences)}});
            continue;
        }
        printLine(QString("%1  %2: %3").arg(passed ? "pass" : "FAIL", suite.topic, test.name));
        for (const QString& difference : test.differences) {
            printLine("      " + difference);
        }
    }
}

ExitStatus runRulesTest(const Arguments& arguments)
{
    std::vector<RuleSuiteResult> suites;
    qint64 total = 0;
    qint64 failures = 0;
    for (const TopicInFile& topic : topicsOf(arguments)) {
        if (!topic.tests.empty()) {
            suites.push_back(runSuite(topic));
            total += std::ssize(topic.tests);
            failures += suites.back().failures;
        }
    }
    if (suites.empty()) {
        throw Error(ErrorKind::InvalidArgument,
                    arguments.text("FILE") +
                        ": There are no rule tests to run. They are a topic's 'ruleTests' in Busbar's own JSON.");
    }
    if (arguments.text("--junit") != u"-") {
        for (const RuleSuiteResult& suite : suites) {
            printSuite(suite, arguments.has("--json"));
        }
        if (!arguments.has("--json")) {
            printLine(QString("%1 of %2 passed.").arg(total - failures).arg(counted(total, "test")));
        }
    }
    if (arguments.has("--junit")) {
        writeFile(arguments.text("--junit"), toJUnit(suites));
    }
    return failures > 0 ? ExitStatus::Failure : ExitStatus::Success;
}

} // namespace

Command rulesTestCommand()
{
    return {
        .name = "test",
        .summary = "Run the rule tests that a topology holds",
        .details = "The exit status is 1 if a test fails, or if there is none.",
        .examples = {"busbar rules test topology.json --junit rules.xml"},
        .options = withTopicOptions({{"--junit", "FILE", "Write a JUnit report; - prints it instead of the results"}}),
        .run = runRulesTest,
    };
}

} // namespace busbar::cli
