#include "ui/shell/topology_commands.h"

#include "model/background.h"
#include "ui/shell/sample.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/save_file.h"

#include <QFileInfo>
#include <QThreadPool>

namespace busbar::ui {

TopologyCommands::TopologyCommands(client::Namespace& broker, const Catalog& catalog, Banner* banner)
    : QObject(banner), m_broker(broker), m_catalog(catalog), m_banner(banner)
{
}

void TopologyCommands::chooseImport()
{
    chooseFileToOpen(m_banner->parentWidget(), tr("Import a topology"), tr("Topologies (*.json);;All files (*)"),
                     [this](const QString& path) { importFile(path, QFileInfo(path).fileName(), [] {}); });
}

void TopologyCommands::chooseExport()
{
    chooseFileToSave(m_banner->parentWidget(), tr("Export the topology"), "topology.json",
                     [this](const QString& path) { exportTo(path); });
}

void TopologyCommands::loadSample()
{
    importFile(sample::topologyFile(), tr("the sample"), [this] {
        m_banner->offer(tr("Send sample orders"), [this] { sendSampleOrders(); });
        emit sampleLoaded(sample::topic());
    });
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

void TopologyCommands::importFile(const QString& path, const QString& name, const Applied& applied)
{
    const auto take = [this, name, applied](const Result<topology::Import>& result) {
        if (result.ok()) {
            m_banner->dismiss();
            confirmAndApply(result.value(), name, applied);
        } else {
            m_banner->showError(result.error());
        }
    };
    m_banner->showMessage(State::Info, tr("Reading %1…").arg(name));
    computeInBackground<topology::Import>(*QThreadPool::globalInstance(), this,
                                          [path] { return topology::readFile(path); }, {this, take});
}

void TopologyCommands::confirmAndApply(const topology::Import& import, const QString& name, const Applied& applied)
{
    const auto finish = [this, name, applied, warnings = import.warnings](const Result<ApplyReport>& result) {
        if (result.ok()) {
            report(name, result.value(), warnings);
            applied();
        } else {
            m_banner->showError(result.error());
        }
    };
    const auto apply = [this, name, finish, topology = import.topology] {
        m_banner->showMessage(State::Info, tr("Importing %1…").arg(name));
        m_broker.apply(topology, {this, finish});
    };

    std::vector<Address> replaced;
    for (const EntityDescription& entity : import.topology.entities) {
        const EntityInfo* known = m_catalog.find(entity.address);
        if (known && (known->description.settings != entity.settings ||
                      !std::ranges::is_permutation(known->description.rules, entity.rules))) {
            replaced.push_back(entity.address);
        }
    }
    if (replaced.empty()) {
        apply();
    } else {
        confirm(m_banner->parentWidget(), tr("Replace the settings and rules of %1?").arg(listSome(replaced)),
                tr("They differ from those in %1. All messages and all other entities are kept.").arg(name),
                tr("Import"), apply);
    }
}

void TopologyCommands::report(const QString& name, const ApplyReport& outcome, const QStringList& fileWarnings)
{
    constexpr qsizetype mostWarnings = 4;
    const QString summary = tr("Imported %1: %2 created, %3 updated, %4 unchanged.")
                                .arg(name, formatCount(std::ssize(outcome.created)),
                                     formatCount(std::ssize(outcome.updated)), formatCount(outcome.unchanged));
    const QStringList warnings = fileWarnings + outcome.warnings;
    m_banner->showMessage(warnings.isEmpty() ? State::Success : State::Warning,
                          (QStringList(summary) + warnings.mid(0, mostWarnings)).join('\n'));
    if (warnings.size() > mostWarnings) {
        m_banner->offer(tr("All %1 warnings").arg(formatCount(warnings.size())), [this, summary, warnings] {
            showText(m_banner->parentWidget(), summary, warnings.join('\n'));
        });
    }
}

void TopologyCommands::exportTo(const QString& path)
{
    const auto finish = [this, path](const Result<>& result) {
        if (result.ok()) {
            m_banner->showMessage(State::Success, tr("Exported the topology to %1.").arg(path));
        } else {
            m_banner->showError(result.error());
        }
    };
    saveInBackground(path, [topology = m_catalog.topology()] { return topology::toBusbarJson(topology); },
                     {this, finish});
}

} // namespace busbar::ui
