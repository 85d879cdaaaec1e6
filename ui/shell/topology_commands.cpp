#include "ui/shell/topology_commands.h"

#include "ui/shell/sample.h"
#include "ui/topology/export_dialog.h"
#include "ui/topology/import_dialog.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

namespace busbar::ui {

TopologyCommands::TopologyCommands(client::Namespace& broker, const Catalog& catalog, Banner* banner)
    : QObject(banner), m_broker(broker), m_catalog(catalog), m_banner(banner)
{
}

void TopologyCommands::chooseImport()
{
    chooseFileToOpen(m_banner->parentWidget(), tr("Import a topology"),
                     tr("Topologies (*.json *.jsonc *.xml);;All files (*)"),
                     [this](const QString& path) { importFiles({path}); });
}

void TopologyCommands::chooseExport()
{
    auto* dialog = new ExportDialog(m_broker, m_banner->parentWidget());
    connect(dialog, &ExportDialog::saved, this,
            [this](const QString& path) { report(tr("Exported the topology to %1.").arg(path), {}); });
    dialog->open();
}

void TopologyCommands::importFiles(const QStringList& paths)
{
    if (!paths.isEmpty()) {
        auto* dialog = new ImportDialog(paths, m_broker, m_banner->parentWidget());
        openPlan(dialog, [dialog] { return tr("Imported %1").arg(dialog->fileName()); });
    }
}

void TopologyCommands::loadSample()
{
    const Topology sampled = topology::readFile(sample::topologyFile()).topology;
    const auto exists = [this](const EntityDescription& entity) { return m_catalog.find(entity.address) != nullptr; };
    if (!m_broker.control() || std::ranges::any_of(sampled.entities, exists)) {
        auto* dialog = new ImportDialog({sample::topologyFile()}, m_broker, m_banner->parentWidget());
        openPlan(dialog, [] { return tr("Imported the sample"); });
        connect(dialog, &PlanDialog::applied, this, &TopologyCommands::offerSampleOrders);
        return;
    }
    // It only adds, and to a Busbar, so there is nothing to ask.
    const auto finish = [this](const Result<ApplyReport>& result) {
        if (result.ok()) {
            report(tr("Imported the sample: %1 created.").arg(result.value().created.size()), result.value().warnings);
            offerSampleOrders();
        } else {
            m_banner->showError(result.error());
        }
    };
    m_broker.apply(sampled, {this, finish});
}

void TopologyCommands::offerSampleOrders()
{
    m_banner->offer(tr("Send sample orders"), [this] { sendSampleOrders(); });
    emit sampleLoaded(sample::topic());
}

void TopologyCommands::sendSampleOrders()
{
    const std::vector<Message> orders = sample::orders();
    const auto finish = [this, count = std::ssize(orders)](const Result<>& result) {
        if (result.ok()) {
            m_banner->showMessage(State::Success,
                                  tr("Sent %1 to %2.").arg(countOf(count, tr("order")), sample::topic().name));
        } else {
            m_banner->showError(result.error());
        }
    };
    m_broker.send(sample::topic(), orders, {this, finish});
}

void TopologyCommands::copyTo(client::Namespace& local)
{
    auto* dialog = new PlanDialog(tr("Copy the topology"), tr("Copy"), local, m_banner->parentWidget());
    dialog->setHeading(tr("Copy to the local broker"),
                       tr("Entities and rules, without messages or keys. The remote namespace is only read."));
    dialog->setSourceName(tr("the remote namespace"));
    dialog->takeSourceFrom(m_broker);
    openPlan(dialog, [] { return tr("Copied to the local broker"); });
}

void TopologyCommands::compareWith(client::Namespace& local, const QString& remoteName)
{
    auto* dialog = new PlanDialog(tr("Compare with the local broker"), tr("Apply"), m_broker, m_banner->parentWidget());
    dialog->setHeading(tr("Make %1 match the local broker").arg(remoteName),
                       tr("Applying changes the remote namespace one entity at a time, and cannot be undone."));
    dialog->setSourceName(tr("the local broker"));
    dialog->takeSourceFrom(local);
    openPlan(dialog, [remoteName] { return tr("Applied to %1").arg(remoteName); });
}

void TopologyCommands::openPlan(PlanDialog* dialog, const std::function<QString()>& done)
{
    connect(dialog, &PlanDialog::applied, this, [this, done](const QString& summary, const QStringList& warnings) {
        report(QString("%1: %2.").arg(done(), summary), warnings);
    });
    dialog->open();
}

void TopologyCommands::report(const QString& summary, const QStringList& warnings)
{
    constexpr qsizetype mostWarnings = 4;
    m_banner->showMessage(warnings.isEmpty() ? State::Success : State::Warning,
                          (QStringList(summary) + warnings.mid(0, mostWarnings)).join('\n'));
    if (warnings.size() > mostWarnings) {
        m_banner->offer(tr("All %1 warnings").arg(formatCount(warnings.size())), [this, summary, warnings] {
            showText(m_banner->parentWidget(), summary, warnings.join('\n'));
        });
    }
}

} // namespace busbar::ui
