// The only file that includes CLI11, which is slow to compile.
#include "cli/command.h"
#include "cli/console.h"
#include "model/version.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace busbar::cli {
namespace {

/// Shows an option as `--port N ...` rather than with CLI11's notes on types and counts.
class HelpFormatter : public CLI::Formatter {
public:
    std::string make_option_opts(const CLI::Option* option) const override
    {
        const std::string value = option->get_type_name();
        const bool repeats = option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
        return (value.empty() ? "" : ' ' + value) + (repeats ? " ..." : "");
    }
};

void declareOption(CLI::App& parser, const Option& option)
{
    const bool isPositional = !option.name.startsWith('-');
    const std::string names =
        (option.shortName.isEmpty() ? option.name : option.shortName + ',' + option.name).toStdString();
    const std::string help = option.help.toStdString();
    if (!isPositional && option.valueName.isEmpty()) {
        parser.add_flag(names, help)->disable_flag_override();
        return;
    }
    CLI::Option* declared = parser.add_option(names, CLI::callback_t(), help);
    declared->type_name(option.valueName.toStdString())->required(option.use == Option::Use::Required);
    if (option.use == Option::Use::Repeated) {
        declared->take_all()->allow_extra_args(isPositional);
    } else {
        declared->take_last(); // argumentsOf() refuses a repeat, in plainer words.
    }
}

void declareCommand(CLI::App& parser, const Command& command)
{
    parser.footer(command.details.toStdString());
    parser.require_subcommand(0, 1);
    for (const Option& option : command.options) {
        declareOption(parser, option);
    }
    for (const Command& subcommand : command.subcommands) {
        CLI::App* child = parser.add_subcommand(subcommand.name.toStdString(), subcommand.summary.toStdString());
        declareCommand(*child->group("Commands"), subcommand);
    }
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
        const QString name = QString::fromStdString(chosen.parser->get_name());
        chosen.command = &*std::ranges::find(chosen.command->subcommands, name, &Command::name);
        chosen.path += ' ' + name;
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
    }
    return Arguments(chosen.given);
}

QString helpFor(const Chosen& chosen)
{
    return QString::fromStdString(chosen.parser->help(chosen.path.section(' ', 0, -2).toStdString())).trimmed();
}

QString unexpectedArgument(const Chosen& chosen, const CLI::ExtrasError& error)
{
    const std::vector<std::string> extras = chosen.parser->remaining();
    if (extras.empty() || extras.front().starts_with('-') || chosen.command->subcommands.empty()) {
        return error.what();
    }
    QStringList names;
    std::ranges::transform(chosen.command->subcommands, std::back_inserter(names), &Command::name);
    return QString("'%1' is not one of %2.").arg(QString::fromStdString(extras.front()), names.join(", "));
}

ExitStatus parseAndRun(CLI::App& parser, const Command& program, const QStringList& arguments)
{
    std::vector<std::string> lastFirst;
    std::ranges::transform(arguments, std::back_inserter(lastFirst), &QString::toStdString);
    std::ranges::reverse(lastFirst);
    try {
        parser.parse(lastFirst);
    } catch (const CLI::CallForHelp&) {
        printLine(helpFor(chosenCommand(parser, program)));
        return ExitStatus::Success;
    } catch (const CLI::CallForVersion&) {
        printLine(program.name + ' ' + version());
        return ExitStatus::Success;
    } catch (const CLI::ExtrasError& error) {
        throw UsageError(unexpectedArgument(chosenCommand(parser, program), error));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    const Chosen chosen = chosenCommand(parser, program);
    if (!chosen.command->run) {
        printNote(helpFor(chosen));
        return ExitStatus::BadUsage;
    }
    return chosen.command->run(argumentsOf(chosen));
}

} // namespace

ExitStatus runCommandLine(const Command& program, const QStringList& arguments)
{
    CLI::App parser(program.summary.toStdString(), program.name.toStdString());
    const auto formatter = std::make_shared<HelpFormatter>();
    formatter->column_width(32);
    formatter->label("SUBCOMMAND", "COMMAND");
    formatter->label("Positionals", "Arguments");
    parser.formatter(formatter);
    parser.set_help_flag("-h,--help", "Show this help");
    parser.set_version_flag("--version", std::string(), "Show the version");
    declareCommand(parser, program);
    try {
        return parseAndRun(parser, program, arguments);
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
