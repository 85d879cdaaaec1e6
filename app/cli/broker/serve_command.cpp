#include "cli/commands.h"
#include "cli/console.h"
#include "cli/topology/topology_file.h"
#include "host/host.h"
#include "signals/quit_on_signal.h"

#include <QCoreApplication>
#include <QDir>

namespace busbar::cli {
namespace {

QHostAddress readBindAddress(const QString& text)
{
    const QHostAddress address(text);
    if (address.isNull()) {
        throw UsageError(QString("'%1' is not an IP address such as 127.0.0.1, 0.0.0.0 or ::.").arg(text));
    }
    return address;
}

access::EmulatorKey readEmulatorKey(const QString& text)
{
    return static_cast<access::EmulatorKey>(indexOfWord({"loopback", "anywhere", "off"}, text));
}

host::Options hostOptions(const Arguments& arguments)
{
    arguments.allowOneOf({"--data", "--memory"});
    if (arguments.has("--certificate") != arguments.has("--private-key")) {
        throw UsageError("--certificate and --private-key go together.");
    }

    host::Options options;
    if (!arguments.has("--memory")) {
        options.dataFolder = arguments.read("--data", someText).value_or(defaultDataFolder());
    }
    options.bind = arguments.read("--bind", readBindAddress);
    if (const std::vector<qint64> ports = arguments.readAll("--port", wholeNumber(0, 65535)); !ports.empty()) {
        options.ports.clear();
        for (const qint64 port : ports) {
            options.ports += static_cast<quint16>(port);
        }
    }
    options.key = arguments.read("--key", someText);
    options.emulatorKey = arguments.read("--emulator-key", readEmulatorKey).value_or(options.emulatorKey);
    options.enablesFlows = arguments.has("--enable-flows");
    options.allowedHosts = arguments.all("--allow-host");
    if (arguments.has("--certificate")) {
        options.certificate = {arguments.text("--certificate"), arguments.text("--private-key")};
    }
    if (!options.dataFolder && !options.key && options.emulatorKey == access::EmulatorKey::Off) {
        throw UsageError("With --memory and --emulator-key off, nobody could connect. Add --key.");
    }
    return options;
}

void reportStart(const host::Options& options, const host::Host& host)
{
    if (options.topology) {
        const ApplyReport& report = host.topologyReport();
        std::ranges::for_each(report.warnings, printWarning);
        printNote(QString("Topology: %1 created, %2 updated, %3 unchanged.")
                      .arg(report.created.size())
                      .arg(report.updated.size())
                      .arg(report.unchanged));
        for (const Address& address : report.updated) {
            printNote("  updated " + address.path());
        }
    }
    QStringList ports;
    for (const quint16 port : host.ports()) {
        ports += QString::number(port);
    }
    printNote(
        QString("Listening on %1, %2 %3. Data is %4.")
            .arg(options.bind ? options.bind->toString() : "loopback", ports.size() == 1 ? "port" : "ports",
                 ports.join(", "),
                 options.dataFolder ? "in " + QDir::toNativeSeparators(*options.dataFolder) : "kept in memory only"));
    if (options.emulatorKey == access::EmulatorKey::Off) {
        printNote("The public key in the string below is turned off: put a secret key in its place.");
    }
}

std::unique_ptr<host::Host> startHost(const host::Options& options)
{
    try {
        return std::make_unique<host::Host>(options);
    } catch (const host::PortInUse& error) {
        throw Error(error.kind(), error.message() + " If that is Busbar, Microsoft's emulator or RabbitMQ, stop it. "
                                                    "Or choose a port with --port; 0 picks a free one.");
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::InUse) {
            throw;
        }
        throw Error(error.kind(), error.message() + " It may be the explorer, and other commands use it as it is. "
                                                    "For a second broker, give --data or --memory, and --port.");
    }
}

ExitStatus runServe(const Arguments& arguments)
{
    host::Options options = hostOptions(arguments);
    if (arguments.has("--topology")) {
        const topology::Import import = readTopologyFile(arguments.text("--topology"), arguments);
        options.topology = import.topology;
        options.completeTopology = [import](const Topology& stored) { return import.over(stored); };
    }

    const QuitOnSignal quitOnSignal;
    const std::unique_ptr<host::Host> host = startHost(options);
    std::exception_ptr failure;
    const auto announce = [&](const Result<>& topologyStored) {
        try {
            topologyStored.value();
            reportStart(options, *host);
            printLine("Ready: " + host->connectionString());
        } catch (const Error&) {
            failure = std::current_exception();
            QCoreApplication::exit();
        }
    };
    QTimer::singleShot(0, host.get(), [&] { host->engine().whenDurable({host.get(), announce}); });
    QCoreApplication::exec();
    if (failure) {
        std::rethrow_exception(failure);
    }
    return ExitStatus::Success;
}

} // namespace

Command serveCommand()
{
    return {
        .name = "serve",
        .summary = "Run a broker",
        .details = "Prints 'Ready: <connection string>' on standard output once every call will succeed.\n"
                   "Every port speaks AMQP, HTTP and WebSockets, with or without TLS. Ctrl+C stops it cleanly.",
        .examples = {"busbar serve --topology Config.json", "busbar serve --memory --port 0"},
        .options = withTopologyFileOptions({
            {"--data", "DIR", "Keep data here (default: the user's application data folder)"},
            {"--memory", {}, "Keep nothing after the run"},
            {"--topology", "FILE", "Create or update these entities, from a file in any format of 'busbar topology'"},
            {"--enable-flows", {}, "Run the topology's flows, which may call other hosts"},
            {"--bind", "ADDRESS", "Listen on this IP address (default: loopback)"},
            {"--port", "N", "Listen on this port; 0 picks a free one (default: 5672, 5300, 5671)",
             Option::Use::Repeated},
            {"--key", "KEY", "Replace the primary key for this run"},
            {"--emulator-key", "WHERE", "Accept the emulator's public key from: loopback (default), anywhere or off"},
            {"--allow-host", "NAME", "Also answer HTTP requests for this host name", Option::Use::Repeated},
            {"--certificate", "FILE", "Use this PEM certificate for TLS (default: one made for localhost)"},
            {"--private-key", "FILE", "The certificate's PEM private key"},
        }),
        .run = runServe,
    };
}

} // namespace busbar::cli
