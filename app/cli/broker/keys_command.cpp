#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace busbar::cli {
namespace {

Json keysAsJson(const client::Keys& keys)
{
    Json trust = Json::array();
    for (const client::TrustAdvice& advice : client::trustAdvice(keys.certificatePath)) {
        trust.push_back({{"language", toJson(advice.language)},
                         {"explanation", toJson(advice.explanation)},
                         {"command", toJson(advice.command)}});
    }
    return {{"policy", toJson(keys.policy)},
            {"primaryKey", toJson(keys.primaryKey)},
            {"secondaryKey", toJson(keys.secondaryKey)},
            {"primaryConnectionString", toJson(keys.primaryConnectionString)},
            {"secondaryConnectionString", toJson(keys.secondaryConnectionString)},
            {"tlsConnectionString", toJson(keys.tlsConnectionString)},
            {"certificatePath", toJson(keys.certificatePath)},
            {"trust", trust}};
}

QString keysAsText(const client::Keys& keys)
{
    Table trust;
    for (const client::TrustAdvice& advice : client::trustAdvice(keys.certificatePath)) {
        trust.push_back({advice.language, advice.explanation});
        trust.push_back({{}, advice.command});
    }
    return QString("Keys of the policy %1\n").arg(keys.policy) +
           formatTable({{"Primary", keys.primaryKey}, {"Secondary", keys.secondaryKey}}, "  ") +
           "\nConnection strings\n" +
           formatTable({{"Primary", keys.primaryConnectionString},
                        {"Secondary", keys.secondaryConnectionString},
                        {"With TLS", keys.tlsConnectionString}},
                       "  ") +
           "\nCertificate\n  " + keys.certificatePath + "\n\nTo trust it\n" + formatTable(trust, "  ");
}

ExitStatus runKeys(const Arguments& arguments)
{
    arguments.allowOneOf({"--json", "--pem"});
    const auto keys = BrokerConnection(arguments).ask<client::Keys>(&client::Namespace::keys);
    if (arguments.has("--json")) {
        printJsonLine(keysAsJson(keys));
    } else {
        writeOutput((arguments.has("--pem") ? keys.certificatePem : keysAsText(keys)).toUtf8());
    }
    return ExitStatus::Success;
}

ExitStatus runRegenerateKey(const Arguments& arguments)
{
    const auto slot = *arguments.read("KEY", [](const QString& word) {
        return static_cast<client::KeySlot>(indexOfWord({"primary", "secondary"}, word));
    });
    const auto keys = BrokerConnection(arguments).ask<client::Keys>(&client::Namespace::regenerateKey, slot);
    printAnswer(arguments, keysAsJson(keys), slot == client::KeySlot::Primary ? keys.primaryKey : keys.secondaryKey);
    return ExitStatus::Success;
}

} // namespace

Command keysCommand()
{
    const Command regenerate{
        .name = "regenerate",
        .summary = "Replace one secret key, and print the new one",
        .details =
            "Whatever was signed with the old key is refused from then on. Move programs to the other key first.",
        .examples = {"busbar keys regenerate secondary"},
        .options = withClientOptions({{"KEY", {}, "primary or secondary", Option::Use::Required}}),
        .run = runRegenerateKey,
    };
    return {
        .name = "keys",
        .summary = "Show the secret keys, the connection strings and the TLS certificate",
        .details = "Only for the broker's owner: the user whose data folder it runs on, or whoever has a secret key.\n"
                   "Start a --memory broker with --key, and put that key in the connection string.",
        .examples = {"busbar keys", "busbar keys --pem > busbar.pem"},
        .options = withClientOptions({{"--pem", {}, "Print only the certificate, to copy it to another machine"}}),
        .run = runKeys,
        .subcommands = {regenerate},
    };
}

} // namespace busbar::cli
