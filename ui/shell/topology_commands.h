#pragma once

#include "ui/entities/catalog.h"

namespace busbar::ui {

class Banner;
class PlanDialog;

/// Imports, exports and compares topologies, the sample among them, and reports on a banner.
class TopologyCommands : public QObject {
    Q_OBJECT

public:
    TopologyCommands(client::Namespace& broker, const Catalog& catalog, Banner* banner);

    void chooseImport();
    void chooseExport();
    void importFiles(const QStringList& paths); ///< A topology file, and any parameter files for it.
    void loadSample();
    void sendSampleOrders();

    // For a remote namespace. The local one must outlive this.
    void copyTo(client::Namespace& local);
    void compareWith(client::Namespace& local, const QString& remoteName);

signals:
    /// The catalog may not have that entity yet.
    void sampleLoaded(const busbar::Address& topic);

private:
    /// `done` opens the sentence that reports it.
    void openPlan(PlanDialog* dialog, const std::function<QString()>& done);
    void report(const QString& summary, const QStringList& warnings);
    void offerSampleOrders();

    client::Namespace& m_broker;
    const Catalog& m_catalog;
    Banner* m_banner;
};

} // namespace busbar::ui
