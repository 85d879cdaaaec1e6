#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/selection_options.h"
#include "cli/messages/send_totals.h"
#include "client/message_files.h"

#include <QTemporaryFile>

namespace busbar::cli {
namespace {

ExitStatus runExportMessages(const Arguments& arguments)
{
    const Address source = selectedSourceOf(arguments);
    const MessageSelection selection = selectionOf(arguments);
    const QString path = *arguments.read("FILE", someText);
    if (path == "-") {
        throw UsageError("To write to standard output, use 'busbar search ENTITY --all --json'.");
    }
    BrokerConnection broker(arguments);
    const auto count = broker.work<qint64>([&](client::Job& job, const Reply<qint64>& reply) {
        client::exportMessages(broker.space(), source, selection, path, job, reply);
    });
    if (broker.wasInterrupted() && count == 0) {
        printNote(QString("Stopped without writing %1.").arg(path));
        return ExitStatus::Failure;
    }
    printAnswer(arguments, {{"count", count}},
                QString("Exported %1 from %2 to %3.").arg(counted(count, "message"), source.path(), path));
    return ExitStatus::Success;
}

/// An import reads its file twice.
void keepStandardInput(QTemporaryFile& copy)
{
    QFile input;
    bool copied = input.open(stdin, QIODevice::ReadOnly) && copy.open();
    for (QByteArray bytes; copied && !(bytes = input.read(1 << 20)).isEmpty();) {
        copied = copy.write(bytes) == bytes.size();
    }
    if (!copied || !copy.flush()) {
        throw Error(ErrorKind::Storage, QString("Cannot keep standard input in a file: %1.").arg(copy.errorString()));
    }
}

ExitStatus runImportMessages(const Arguments& arguments)
{
    arguments.allowOneOf({"--send", "--dead-letters"});
    const Address target = sourceOf(arguments);
    const client::ImportMode mode = arguments.has("--send") ? client::ImportMode::Send : client::ImportMode::Restore;
    QString path = *arguments.read("FILE", someText);
    QTemporaryFile input;
    if (path == "-") {
        keepStandardInput(input);
        path = input.fileName();
    }
    return sendAndPrintTotals(arguments, target, [&](auto& space, auto& job, const auto& reply) {
        client::importMessages(space, target, path, mode, job, reply);
    });
}

} // namespace

Command exportMessagesCommand()
{
    return {
        .name = "export",
        .summary = "Write messages to a JSON Lines file, losing nothing",
        .details = "The messages stay where they are. The file is replaced whole, or not at all.",
        .examples = {"busbar messages export invoices invoices.jsonl --dead-letters"},
        .options = withClientOptions(joined({{entityOption("A queue or subscription"),
                                              {"FILE", {}, "The file to write or replace", Option::Use::Required},
                                              numbersOption(),
                                              deadLettersOption(),
                                              reasonOption()},
                                             conditionOptions()})),
        .run = runExportMessages,
    };
}

Command importMessagesCommand()
{
    return {
        .name = "import",
        .summary = "Read messages from a JSON Lines file",
        .details = "They are put in place with their states and delivery counts; a topic, or Azure, is sent them.\n"
                   "A file with anything that is not a message imports nothing.",
        .examples = {"busbar messages import invoices invoices.jsonl"},
        .options = withClientOptions({
            entityOption("A queue, topic or subscription"),
            {"FILE", {}, "One message a line, or a JSON array; - is standard input", Option::Use::Required},
            deadLettersOption(),
            {"--send", {}, "Send them as new messages, so that duplicate detection runs"},
        }),
        .run = runImportMessages,
    };
}

} // namespace busbar::cli
