#include "fuzz/mutations.h"
#include "fuzz/subject.h"

#include <QCoreApplication>
#include <QDir>

#include <cstdio>
#include <map>

// `fuzz` lists the subjects. `fuzz --subject=NAME --prepare=FOLDER` writes one's seeds and words, and without
// `--prepare` it runs under libFuzzer, which takes all other arguments.

namespace busbar::fuzz {
namespace {

Subject& chosenSubject()
{
    static Subject subject;
    return subject;
}

const Check& checkChosenBy(char selector)
{
    const std::vector<Check>& checks = chosenSubject().checks;
    return checks[static_cast<quint8>(selector) % checks.size()];
}

QString optionValue(const QString& name)
{
    return QCoreApplication::arguments().filter(name + '=').value(0).section('=', 1);
}

void writeFile(const QString& path, const QByteArray& contents)
{
    QFile file(path);
    require(file.open(QIODevice::WriteOnly) && file.write(contents) == contents.size(), "The folder can be written.");
}

void prepare(const Subject& subject, const QDir& folder)
{
    folder.mkpath("seeds");
    int number = 0;
    for (char selector = 0; const Check& check : subject.checks) {
        for (const QByteArray& seed : check.seeds) {
            writeFile(folder.filePath(QString("seeds/%1").arg(++number)), selector + seed);
        }
        ++selector;
    }
    QByteArray dictionary;
    for (const QByteArray& word : subject.words) {
        dictionary += "\"\\x" + word.toHex(' ').replace(' ', "\\x") + "\"\n";
    }
    writeFile(folder.filePath("words"), dictionary);
}

/// Whether there is a subject to run.
bool choose()
{
    const std::map<QString, Subject (*)()> subjects{{"amqp", amqpSubject},         {"rules", rulesSubject},
                                                    {"tokens", tokensSubject},     {"topology", topologySubject},
                                                    {"wrappers", wrappersSubject}, {"bodies", bodiesSubject}};
    const auto named = subjects.find(optionValue("--subject"));
    if (named == subjects.end()) {
        for (const auto& [name, make] : subjects) {
            std::puts(qPrintable(name));
        }
        return false;
    }
    chosenSubject() = named->second();
    const QString folder = optionValue("--prepare");
    if (!folder.isEmpty()) {
        prepare(chosenSubject(), folder);
    }
    return folder.isEmpty();
}

} // namespace

void require(bool holds, const char* claim)
{
    if (!holds) {
        qFatal("This does not hold: %s", claim);
    }
}

} // namespace busbar::fuzz

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    static const QCoreApplication application(*count, *arguments);
    if (!busbar::fuzz::choose()) {
        std::exit(*count == 1 || !busbar::fuzz::chosenSubject().checks.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    if (size > 0) {
        busbar::fuzz::checkChosenBy(*data).run(QByteArray(data + 1, static_cast<qsizetype>(size) - 1));
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed)
{
    using namespace busbar::fuzz;
    QRandomGenerator random(seed);
    if (const auto mutate = size > 0 ? checkChosenBy(*data).mutate : nullptr; mutate && random.bounded(3) > 0) {
        const auto changed =
            accepted([&] { return mutate(QByteArray(data + 1, static_cast<qsizetype>(size) - 1), random); });
        if (changed && std::cmp_less(changed->size(), room)) {
            return std::ranges::copy(*changed, data + 1).out - data;
        }
    }
    return LLVMFuzzerMutate(data, size, room);
}
