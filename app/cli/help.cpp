#include "cli/help.h"

#include <QRegularExpression>

namespace busbar::cli {
namespace {

/// Titled tables of terms and their meanings, in the order in which their headings first come.
class HelpTables {
public:
    void add(const QString& heading, const QString& term, const QString& meaning)
    {
        if (!m_headings.contains(heading)) {
            m_headings += heading;
        }
        m_rows[heading].emplace_back(term, meaning);
        m_width = std::max(m_width, term.size());
    }

    QStringList paragraphs() const
    {
        QStringList all;
        for (const QString& heading : m_headings) {
            QString text = heading + ':';
            for (const auto& [term, meaning] : m_rows.value(heading)) {
                text += "\n  " + term.leftJustified(m_width + 2) + meaning;
            }
            all += text;
        }
        return all;
    }

private:
    QStringList m_headings;
    QHash<QString, std::vector<std::pair<QString, QString>>> m_rows;
    qsizetype m_width = 0;
};

/// `-p,--property NAME=TEXT ...`
QString termOf(const Option& option)
{
    QString term = option.shortName.isEmpty() ? option.name : option.shortName + ',' + option.name;
    if (!option.valueName.isEmpty()) {
        term += ' ' + option.valueName;
    }
    return option.use == Option::Use::Repeated ? term + " ..." : term;
}

QString usageOf(const Command& command, const QString& path)
{
    QString usage = "Usage: " + path + " [OPTIONS]";
    for (const Option& option : command.options) {
        if (option.use == Option::Use::Required) {
            usage += ' ' + termOf(option);
        } else if (option.isPositional()) {
            usage += " [" + termOf(option) + ']';
        }
    }
    if (!command.subcommands.empty()) {
        usage += command.run ? " [COMMAND]" : " COMMAND";
    }
    return usage;
}

QString inShortLines(QString text)
{
    static const QRegularExpression fullLine("(?=.{101})(.{1,100}) ");
    return text.replace(fullLine, "\\1\n");
}

/// Whether one letter too many, too few or wrong, or two that changed places, is all that tells them apart.
bool isOneSlipApart(QStringView typed, QStringView name)
{
    while (!typed.isEmpty() && !name.isEmpty() && typed.first() == name.first()) {
        typed = typed.sliced(1);
        name = name.sliced(1);
    }
    while (!typed.isEmpty() && !name.isEmpty() && typed.last() == name.last()) {
        typed.chop(1);
        name.chop(1);
    }
    const bool swapped = typed.size() == 2 && name.size() == 2 && typed[0] == name[1] && typed[1] == name[0];
    return swapped || (typed.size() <= 1 && name.size() <= 1);
}

/// The names that are a slip away or, if none is, those that hold the word or are part of it.
QStringList namesLike(const QString& word, QStringList names)
{
    static const QRegularExpression dashes("^-+");
    const QString typed = word.toLower().remove(dashes);
    QStringList slips = names;
    slips.removeIf([&](QString name) { return !isOneSlipApart(typed, name.remove(dashes)); });
    names.removeIf([&](QString name) {
        name.remove(dashes);
        return std::min(typed.size(), name.size()) < 3 || !(name.contains(typed) || typed.contains(name));
    });
    return slips.isEmpty() ? names : slips;
}

bool takesOption(const Command& command, const QString& name)
{
    return std::ranges::count(command.options, name, &Option::name) > 0 ||
           std::ranges::any_of(command.subcommands, [&](const Command& below) { return takesOption(below, name); });
}

} // namespace

QString helpText(const Command& command, const QString& path)
{
    HelpTables tables;
    for (const Command& subcommand : command.subcommands) {
        tables.add(subcommand.heading, subcommand.name, subcommand.summary);
    }
    for (const Option& option : command.options) {
        if (option.isPositional()) {
            tables.add("Arguments", termOf(option), option.help);
        }
    }
    tables.add("Options", "-h,--help", "Show this help");
    if (path == command.name) {
        tables.add("Options", "--version", "Show the version");
    }
    for (const Option& option : command.options) {
        if (!option.isPositional()) {
            tables.add(option.heading, termOf(option), option.help);
        }
    }

    QStringList paragraphs{command.summary + '\n' + usageOf(command, path)};
    paragraphs += tables.paragraphs();
    if (!command.details.isEmpty()) {
        paragraphs += inShortLines(command.details);
    }
    paragraphs += (command.examples.size() == 1 ? "Example:\n  " : "Examples:\n  ") + command.examples.join("\n  ");
    return paragraphs.join("\n\n");
}

QString unknownWordMistake(const Command& command, const QString& word)
{
    const bool isOption = word.startsWith('-');
    if (!isOption && command.subcommands.empty()) {
        return QString("'%1' is one argument too many. A value with spaces needs quotes, and an option its name.")
            .arg(word);
    }
    const QString name = isOption ? word.section('=', 0, 0) : word;
    if (isOption && takesOption(command, name)) {
        return QString("Put %1 after the command.").arg(name);
    }
    QStringList names{"--help"};
    std::ranges::transform(command.subcommands, std::back_inserter(names), &Command::name);
    for (const Option& option : command.options) {
        if (!option.isPositional()) {
            names += option.name;
        }
    }
    const QStringList alike = namesLike(name, names);
    return QString("There is no %1 '%2'.").arg(isOption ? "option" : "command", name) +
           (alike.isEmpty() ? QString() : QString(" Did you mean %1?").arg(alike.join(" or ")));
}

} // namespace busbar::cli
