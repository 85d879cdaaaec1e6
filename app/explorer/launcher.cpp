#include "explorer/launcher.h"

#include "client/connect.h"
#include "ui/shell/desk.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"

#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTcpServer>

namespace busbar::explorer {
namespace {

constexpr int lastPort = std::numeric_limits<quint16>::max();

int firstFreePort(int from)
{
    for (int port = from; port <= lastPort; ++port) {
        if (QTcpServer().listen(QHostAddress::LocalHost, port)) {
            return port;
        }
    }
    return from;
}

QString substituteKey(quint16 taken)
{
    return QString("substitutePorts/%1").arg(taken);
}

} // namespace

Launcher::Launcher(ui::MainWindow& window, host::Options options) : m_window(window), m_options(std::move(options))
{
    m_window.setDataFolder(m_options.dataFolder.value_or(QString()));
    start();
}

void Launcher::start()
{
    auto* waiting = new ui::EmptyState("server");
    waiting->setText(tr("Starting the broker…"), m_options.dataFolder.value_or(QString()));
    m_window.showPlaceholder(waiting);

    m_host.reset();
    m_host = std::make_unique<host::HostThread>(m_options);
    connect(m_host.get(), &host::HostThread::started, this, [this](const host::Started& broker) {
        open(broker.runConnectionString, m_options.dataFolder ? tr("Local broker") : tr("Local broker (in memory)"));
    });
    // Queued, since recovering replaces the thread that sends this.
    connect(m_host.get(), &host::HostThread::failed, this, &Launcher::recover, Qt::QueuedConnection);
}

void Launcher::open(const QString& connectionString, const QString& name)
{
    m_window.open(client::connectTo(connectionString), name);
    if (!m_notices.isEmpty()) {
        m_window.desk()->local().banner().showMessage(ui::State::Info, m_notices.join(' '));
    }
}

void Launcher::recover(const host::StartFailure& failure)
{
    if (failure.takenPort) {
        const quint16 remembered = QSettings().value(substituteKey(*failure.takenPort)).toUInt();
        if (remembered != 0 && !m_takenPorts.contains(remembered)) {
            substitutePort(*failure.takenPort, remembered);
        } else {
            offerAnotherPort(*failure.takenPort);
        }
        return;
    }
    try {
        if (const auto running =
                failure.isFolderInUse() ? client::findLocalBroker(*m_options.dataFolder) : std::nullopt) {
            m_notices = {tr("A broker already runs on this data folder, so the window shows that one. It keeps "
                            "running when you close the window.")};
            open(*running, tr("Running broker"));
        } else {
            showProblem(tr("The broker did not start"), failure.message);
        }
    } catch (const Error& error) {
        showProblem(tr("The running broker cannot be reached"), error.message());
    }
}

void Launcher::offerAnotherPort(quint16 taken)
{
    int offered = firstFreePort(taken + 1);
    while (offered < lastPort && m_options.ports.contains(offered)) {
        offered = firstFreePort(offered + 1);
    }
    auto* port = ui::named(new QSpinBox, "otherPort", tr("Another port"));
    port->setRange(1, lastPort);
    port->setValue(offered);
    port->setButtonSymbols(QAbstractSpinBox::NoButtons);

    auto* use = new QPushButton(tr("Use this port"));
    use->setObjectName("usePort");
    use->setDefault(true);
    connect(port, &QSpinBox::editingFinished, use, [use] { use->setFocus(); });
    connect(use, &QPushButton::clicked, this, [this, taken, port] {
        QSettings().setValue(substituteKey(taken), port->value());
        substitutePort(taken, port->value());
    });
    showProblem(tr("Port %1 is in use").arg(taken),
                tr("Another program listens there, perhaps RabbitMQ, Microsoft's emulator or another Busbar.\n"
                   "Busbar can listen on another port, or you can stop that program and try again."),
                {port, use});
    use->setFocus();
}

void Launcher::substitutePort(quint16 taken, quint16 other)
{
    m_takenPorts.append(taken);
    if (m_options.ports.contains(other) && other != taken) {
        m_options.ports.removeAll(taken);
    } else {
        std::ranges::replace(m_options.ports, taken, other);
    }
    m_notices.append(tr("Port %1 is in use, so Busbar listens on %2 instead.").arg(taken).arg(other));
    start();
}

void Launcher::showProblem(const QString& title, const QString& sentence, const QList<QWidget*>& remedies)
{
    auto* page = new ui::EmptyState("triangle-alert");
    page->setObjectName("startProblem");
    page->setText(title, sentence);
    for (QWidget* remedy : remedies) {
        page->addControl(remedy);
    }
    QPushButton* retry = page->addButton(tr("Try again"));
    retry->setObjectName("tryAgain");
    connect(retry, &QPushButton::clicked, this, &Launcher::start);
    m_window.showPlaceholder(page);
}

} // namespace busbar::explorer
