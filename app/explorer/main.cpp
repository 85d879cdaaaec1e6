#include "explorer/launcher.h"
#include "model/data_folder.h"
#include "model/version.h"
#include "signals/quit_on_signal.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QScreen>

#include <iostream>

namespace busbar::explorer {
namespace {

/// Needs no display. Throws Error for bad usage. Exits for --help and --version.
host::Options readOptions(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QCommandLineOption help({"h", "help"}, "Show this help");
    const QCommandLineOption version({"v", "version"}, "Show the version");
    const QCommandLineOption data("data",
                                  "Keep data here (default: " + QDir::toNativeSeparators(defaultDataFolder()) + ')',
                                  "DIR", defaultDataFolder());
    const QCommandLineOption memory("memory", "Keep nothing after the window closes");
    const QCommandLineOption port(
        "port", "Listen on this port, which may be repeated; 0 picks a free one (default: 5672, 5300, 5671)", "N");
    QCommandLineParser parser;
    parser.setApplicationDescription(
        "\nOpens Busbar's window, with a broker that listens on loopback until the window\n"
        "closes. If a broker already runs on the data folder, it shows that one.\n"
        "For a broker without a window, see 'busbar serve --help'.");
    parser.addOptions({help, version, data, memory, port});

    const auto require = [](bool condition, const QString& message) {
        if (!condition) {
            throw Error(ErrorKind::InvalidArgument, message);
        }
    };
    const bool understood = parser.parse(QCoreApplication::arguments());
    require(understood, parser.errorText());
    if (parser.isSet(help)) {
        parser.showHelp();
    }
    if (parser.isSet(version)) {
        parser.showVersion();
    }
    require(parser.positionalArguments().isEmpty(), "Unexpected argument: " + parser.positionalArguments().value(0));
    require(!parser.isSet(data) || !parser.isSet(memory), "Give either --data or --memory.");

    host::Options options;
    if (!parser.isSet(memory)) {
        options.dataFolder = QDir(parser.value(data)).absolutePath();
    }
    if (parser.isSet(port)) {
        options.ports.clear();
    }
    for (const QString& text : parser.values(port)) {
        bool isPort = false;
        options.ports.append(text.toUShort(&isPort));
        require(isPort, QString("--port takes a number from 0 to 65535, not '%1'.").arg(text));
    }
    return options;
}

} // namespace
} // namespace busbar::explorer

int main(int argc, char** argv)
{
    QApplication::setOrganizationName("Busbar");
    QApplication::setApplicationName("busbar-explorer");
    QApplication::setApplicationVersion(busbar::version());
    QApplication::setDesktopFileName("local.busbar.Explorer");
    try {
        const busbar::host::Options options = busbar::explorer::readOptions(argc, argv);
        const busbar::QuitOnSignal quitOnSignal;
        const QApplication application(argc, argv);
        busbar::ui::MainWindow window;
        const busbar::explorer::Launcher launcher(window, options);
        if (window.height() >= window.screen()->availableGeometry().height()) { // No room for its title bar.
            window.setWindowState(Qt::WindowMaximized);
        }
        window.show();
        return QApplication::exec();
    } catch (const busbar::Error& error) {
        std::cerr << "busbar-explorer: " << error.what() << '\n';
        if (error.kind() != busbar::ErrorKind::InvalidArgument) {
            return 1;
        }
        std::cerr << "See 'busbar-explorer --help'.\n";
        return 2;
    }
}
