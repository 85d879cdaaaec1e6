#pragma once

#include "flows/services.h"
#include "model/flow_run.h"

#include <memory>

namespace busbar::flows {

class LiveFlow;

/// A broker's flows; docs/flows.md describes them. They belong to the engine's thread and never block it.
/// A call either takes effect at once or throws Error and changes nothing; say nothing of it until it is durable.
class Flows : public QObject {
    Q_OBJECT

public:
    /// Loads the stored flows, and takes up their runs.
    explicit Flows(Services services);
    ~Flows() override;

    std::vector<FlowInfo> list() const; ///< In name order.

    LiveFlow& named(const QString& name) const; ///< Throws Error (EntityNotFound).
    LiveFlow* withId(const QString& id) const;  ///< Null if there is none.

    FlowInfo create(Flow flow);

    /// Creates or replaces. A secret that is masked keeps its stored value.
    FlowInfo save(Flow flow);

    FlowInfo setEnabled(const QString& name, bool enabled);
    void remove(const QString& name);

    /// Checks a topology's flows, and returns the step that stores them and removes the unwanted, which cannot fail.
    /// New and changed flows are left disabled, with a warning that names their hosts. With `obeysFile`, each is
    /// enabled or not as the file says.
    std::function<void(ApplyReport&)> prepareImport(const Topology& topology, const QStringList& unwanted,
                                                    bool obeysFile = false);

signals:
    void changed(); ///< For every change to a flow or a run, so often.
    void notified(const busbar::FlowNotification& notification);

private:
    LiveFlow* find(const QString& name) const;
    Flow withStoredSecrets(Flow flow) const;
    void requireRoomFor(std::size_t more) const;
    LiveFlow& define(Flow flow);

    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace busbar::flows
