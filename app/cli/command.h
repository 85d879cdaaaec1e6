#pragma once

#include "model/error.h"

#include <QHash>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

namespace busbar::cli {

enum class ExitStatus { Success = 0, Failure = 1, BadUsage = 2 };

/// A command line that makes no sense. Any other Error that a command throws ends it with ExitStatus::Failure.
class UsageError : public Error {
public:
    explicit UsageError(const QString& message) : Error(ErrorKind::InvalidArgument, message) {}
};

/// `--count N`, the flag `--json`, or the positional `ENTITY`.
struct Option {
    enum class Use { Optional, Required, Repeated };

    QString name;      ///< With its dashes; without any it is positional.
    QString valueName; ///< Empty for a flag or a positional.
    QString help;
    Use use = Use::Optional;
    QString shortName;           ///< `-n`
    QString heading = "Options"; ///< Of its table in `--help`.

    bool isPositional() const { return !name.startsWith('-'); }
};

/// What the user gave, by Option::name.
class Arguments {
public:
    explicit Arguments(QHash<QString, QStringList> given) : m_given(std::move(given)) {}

    bool has(const QString& name) const { return m_given.contains(name); }
    QStringList all(const QString& name) const { return m_given.value(name); }
    QString text(const QString& name) const { return all(name).value(0); } ///< Empty if absent.

    /// Every value through `convert`, whose Error becomes a UsageError that names the option.
    template <typename Convert>
    auto readAll(const QString& name, Convert convert) const
    {
        std::vector<std::invoke_result_t<Convert, QString>> values;
        try {
            for (const QString& value : all(name)) {
                values.push_back(convert(value));
            }
        } catch (const Error& error) {
            throw UsageError(error.within(name).message());
        }
        return values;
    }

    template <typename Convert>
    auto read(const QString& name, Convert convert) const
    {
        auto values = readAll(name, convert);
        return values.empty() ? std::nullopt : std::optional(std::move(values.front()));
    }

    /// Throws UsageError if more than one of these was given.
    void allowOneOf(const QStringList& names) const;

private:
    QHash<QString, QStringList> m_given;
};

/// Converters for Arguments::read().
QString someText(const QString& text);  ///< Refuses an empty value, which is usually an unset shell variable.
QString someWords(const QString& text); ///< Refuses a blank one too.
std::function<qint64(const QString&)> wholeNumber(qint64 minimum, qint64 maximum);

/// An enumeration's names as a command line writes them: `serverBusy` is `server-busy`.
QStringList asWords(QStringList names);
qsizetype indexOfWord(const QStringList& words, const QString& text); ///< Throws UsageError, listing them.

template <typename Enum>
QString wordFor(Enum value)
{
    return asWords(namesOf(value)).at(static_cast<qsizetype>(value));
}

template <typename Enum>
Enum named(const QString& word)
{
    return static_cast<Enum>(indexOfWord(asWords(namesOf(Enum())), word));
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);

/// A command or a group of them. To add one, write a function that returns it and list it in main.cpp.
struct Command {
    QString name;
    QString summary;      ///< One line.
    QString details;      ///< Notes, shown after the options in `--help`.
    QStringList examples; ///< Whole command lines.
    std::vector<Option> options;
    std::function<ExitStatus(const Arguments&)> run; ///< Empty for a group.
    std::vector<Command> subcommands;
    QString heading = "Commands"; ///< Of its table in its group's `--help`.
};

/// Parses the arguments (without the program's name), runs the command they name and reports its Error.
ExitStatus runCommandLine(const Command& program, const QStringList& arguments);

} // namespace busbar::cli
