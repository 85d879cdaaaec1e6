// The only file that includes CLI11, which is slow to compile.
#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "model/version.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace busbar::cli {
namespace {

/// CLI11 only sorts the words. Help, and the checks in argumentsOf(), are our own, to be in plainer words.
void declareOption(CLI::App& parser, const Option& option)
{
    const std::string names =
        (option.shortName.isEmpty() ? option.name : option.shortName + ',' + option.name).toStdString();
    if (!option.isPositional() && option.valueName.isEmpty()) {
        parser.add_flag(names)->disable_flag_override();
    } else {
        const bool takesTheRest = option.isPositional() && option.use == Option::Use::Repeated;
        parser.add_option(names, CLI::callback_t(), std::string())->take_all()->allow_extra_args(takesTheRest);
    }
}

void declareCommand(CLI::App& parser, const Command& command)
{
    parser.require_subcommand(0, 1);
    for (const Option& option : command.options) {
        declareOption(parser, option);
    }
    for (const Command& subcommand : command.subcommands) {
        declareCommand(*parser.add_subcommand(subcommand.name.toStdString()), subcommand);
    }
}

const Command& subcommandOf(const Command& command, const CLI::App& parser)
{
    return *std::ranges::find(command.subcommands, QString::fromStdString(parser.get_name()), &Command::name);
}

/// The innermost command that the arguments name.
struct Chosen {
    const CLI::App* parser;
    const Command* command;
    QString path;                      ///< `busbar topology export`
    QHash<QString, QStringList> given; ///< Its groups' options too, as in `busbar clock --json advance 1h`.
};

Chosen chosenCommand(const CLI::App& parser, const Command& program)
{
    Chosen chosen{&parser, &program, program.name};
    while (!chosen.parser->get_subcommands().empty()) {
        chosen.parser = chosen.parser->get_subcommands().front();
        chosen.command = &subcommandOf(*chosen.command, *chosen.parser);
        chosen.path += ' ' + chosen.command->name;
        for (const Option& option : chosen.command->options) {
            for (const std::string& value : chosen.parser->get_option(option.name.toStdString())->results()) {
                chosen.given[option.name] += QString::fromStdString(value);
            }
        }
    }
    return chosen;
}

Arguments argumentsOf(const Chosen& chosen)
{
    for (const Option& option : chosen.command->options) {
        if (option.use != Option::Use::Repeated && chosen.given.value(option.name).size() > 1) {
            throw UsageError(option.name + " may be given only once.");
        }
        if (option.use == Option::Use::Required && !chosen.given.contains(option.name)) {
            throw UsageError(QString("%1 is missing. %2.").arg(option.name, option.help));
        }
    }
    return Arguments(chosen.given);
}

/// Why the first word that nothing took is wrong.
QString leftOverMistake(const CLI::App& parser, const Command& command)
{
    std::vector<std::string> words = parser.remaining();
    std::erase(words, "--");
    if (!words.empty()) {
        return unknownWordMistake(command, QString::fromStdString(words.front()));
    }
    const CLI::App& below = *parser.get_subcommands().at(0);
    return leftOverMistake(below, subcommandOf(command, below));
}

/// `help send` is `send --help`, and `version` is `--version`.
QStringList withQuestionAsOption(QStringList arguments)
{
    if (arguments.value(0) == u"help" || arguments.value(0) == u"version") {
        const QString question = arguments.takeFirst();
        arguments += "--" + question;
    }
    return arguments;
}

ExitStatus parseAndRun(CLI::App& parser, const Command& program, const QStringList& arguments)
{
    std::vector<std::string> lastFirst;
    std::ranges::transform(arguments, std::back_inserter(lastFirst), &QString::toStdString);
    std::ranges::reverse(lastFirst);
    try {
        parser.parse(lastFirst);
    } catch (const CLI::CallForHelp&) {
        const Chosen chosen = chosenCommand(parser, program);
        printLine(helpText(*chosen.command, chosen.path));
        return ExitStatus::Success;
    } catch (const CLI::CallForVersion&) {
        printLine(program.name + ' ' + version());
        return ExitStatus::Success;
    } catch (const CLI::ExtrasError&) {
        throw UsageError(leftOverMistake(parser, program));
    } catch (const CLI::ArgumentMismatch& error) {
        // Only the last word can lack its value, since an option takes whatever follows it.
        const QString said = error.what();
        throw UsageError(said.endsWith(u"missing") ? arguments.last() + " needs a value."
                                                   : QString("--%1 takes no value.").arg(said.section(' ', 0, 0)));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    const Chosen chosen = chosenCommand(parser, program);
    if (!chosen.command->run) {
        printNote(helpText(*chosen.command, chosen.path));
        return ExitStatus::BadUsage;
    }
    return chosen.command->run(argumentsOf(chosen));
}

} // namespace

ExitStatus runCommandLine(const Command& program, const QStringList& arguments)
{
    CLI::App parser;
    parser.set_version_flag("--version", std::string());
    declareCommand(parser, program);
    try {
        return parseAndRun(parser, program, withQuestionAsOption(arguments));
    } catch (const UsageError& error) {
        const QString path = chosenCommand(parser, program).path;
        printNote(QString("%1: %2\nSee '%1 --help'.").arg(path, error.message()));
        return ExitStatus::BadUsage;
    } catch (const Error& error) {
        printNote(QString("%1: %2").arg(chosenCommand(parser, program).path, error.message()));
        return ExitStatus::Failure;
    }
}

} // namespace busbar::cli
