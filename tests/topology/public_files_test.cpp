#include "model/json.h"
#include "support/paths.h"
#include "support/registry.h"
#include "topology/export.h"
#include "topology/files.h"

#include <QStringEncoder>
#include <QTest>

using namespace busbar;

namespace {

const QStringList countedKinds{"queues", "topics", "subscriptions", "rules"};

/// Over all its namespaces.
QList<qint64> countsIn(const QByteArray& file, topology::ReadOptions options = {})
{
    options.mayChooseLater = true;
    QList<qint64> counts(countedKinds.size());
    for (const QString& name : topology::read(file, options).namespaces) {
        options.namespaceName = name;
        const topology::Import import = topology::read(file, options);
        for (const EntityDescription& entity : import.topology.entities) {
            ++counts[countedKinds.indexOf(kindName(entity.kind) + 's')];
            // Only Service Bus Explorer writes down the $Default that a subscription gets by itself.
            if (import.format == topology::Format::Explorer || entity.rules != std::vector{Rule::matchAll()}) {
                counts.last() += std::ssize(entity.rules);
            }
        }
    }
    return counts;
}

QList<qint64> countsStated(const Json& expected)
{
    QList<qint64> counts;
    for (const QString& kind : countedKinds) {
        counts += expected.at(kind.toStdString()).get<qint64>();
    }
    return counts;
}

std::map<std::string, QByteArray> asPeopleSaveIt(const QByteArray& file)
{
    const QString text = QString::fromUtf8(file).replace("\r\n", "\n");
    const auto encoded = [&](QStringConverter::Encoding encoding) -> QByteArray {
        return QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text);
    };
    return {{"as published", file},
            {"LF", text.toUtf8()},
            {"CRLF", text.toUtf8().replace("\n", "\r\n")},
            {"CR", text.toUtf8().replace('\n', '\r')},
            {"UTF-8 with a mark", encoded(QStringConverter::Utf8)},
            {"UTF-16LE", encoded(QStringConverter::Utf16LE)},
            {"UTF-16BE", encoded(QStringConverter::Utf16BE)},
            {"lower case", text.toLower().toUtf8()},
            {"blank lines around", "\n \n" + text.toUtf8() + "\n\n"}};
}

} // namespace

class PublicFilesTest : public QObject {
    Q_OBJECT

private:
    static QByteArray contents(const std::string& name)
    {
        return test::contentsOf(test::referenceFile("topologies/" + QString::fromStdString(name)));
    }

    Json m_expected;

private slots:
    void initTestCase()
    {
        if (test::referenceFile("topologies/expected.json").isEmpty()) {
            QSKIP("The reference topologies are absent.");
        }
        m_expected = parseJson(contents("expected.json"));
        QVERIFY(m_expected.size() >= 12);
    }

    void eachLoadsWithItsCountsHoweverItIsSaved()
    {
        for (const auto& [name, expected] : m_expected.items()) {
            for (const auto& [variant, file] : asPeopleSaveIt(contents(name))) {
                QVERIFY2(countsIn(file) == countsStated(expected),
                         std::string(name).append(", ").append(variant).c_str());
            }
        }
    }

    void parametersGiveTheOtherCounts()
    {
        const Json& expected = m_expected["arm-copy-loop.json"]["withParameters"];
        topology::ReadOptions options;
        for (const auto& [name, value] : expected["parameters"].items()) {
            options.parameters +=
                QString::fromStdString(name + '=' + (value.is_string() ? value.get<std::string>() : value.dump()));
        }
        QCOMPARE(countsIn(contents("arm-copy-loop.json"), options), countsStated(expected));
        QCOMPARE(topology::read(contents("arm-copy-loop.json"), options).warnings, QStringList());
    }

    void eachSurvivesEveryExport()
    {
        for (const auto& [name, expected] : m_expected.items()) {
            const QString first = topology::read(contents(name), {.mayChooseLater = true}).namespaces.first();
            const Topology read = topology::read(contents(name), {first}).topology;
            const Topology again = topology::read(topology::toBusbarJson(read)).topology;
            QVERIFY2(std::ranges::is_permutation(again.entities, read.entities), name.c_str());
            for (const auto format : {topology::Format::Emulator, topology::Format::Arm}) {
                const topology::Export exported = topology::exportAs(read, format);
                QCOMPARE(exported.gaps, QStringList());
                QCOMPARE(topology::read(exported.text).topology.entities.size(), read.entities.size());
            }
        }
    }
};

BUSBAR_TEST(PublicFilesTest);

#include "public_files_test.moc"
