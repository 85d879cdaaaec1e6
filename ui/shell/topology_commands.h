#pragma once

#include "topology/files.h"
#include "ui/entities/catalog.h"

namespace busbar::ui {

class Banner;

/// Imports and exports topologies, the sample among them, and reports on a banner.
class TopologyCommands : public QObject {
    Q_OBJECT

public:
    TopologyCommands(client::Namespace& broker, const Catalog& catalog, Banner* banner);

    void chooseImport();
    void chooseExport();
    void loadSample();
    void sendSampleOrders();

signals:
    /// The catalog may not have that entity yet.
    void sampleLoaded(const busbar::Address& topic);

private:
    using Applied = std::function<void()>;

    void importFile(const QString& path, const QString& name, const Applied& applied);
    void confirmAndApply(const topology::Import& import, const QString& name, const Applied& applied);
    void report(const QString& name, const ApplyReport& outcome, const QStringList& fileWarnings);
    void exportTo(const QString& path);

    client::Namespace& m_broker;
    const Catalog& m_catalog;
    Banner* m_banner;
};

} // namespace busbar::ui
