#pragma once

#include "client/namespace.h"
#include "model/browsing.h"

#include <QTimer>

namespace busbar::ui {

/// Keeps count of a source's dead letters by reason. Counting reads them all, so changes share one count.
class ReasonCounter : public QObject {
    Q_OBJECT

public:
    ReasonCounter(client::Namespace& broker, QObject* parent);

    void setSource(const Address& source); ///< One that holds no dead letters is not read.
    void markStale();                      ///< Counts again after a pause.
    void refresh();                        ///< Counts again now.

    const std::vector<DeadLetterGroup>& groups() const { return m_groups; }

signals:
    void counted();

private:
    client::Namespace& m_broker;
    Address m_source;
    std::vector<DeadLetterGroup> m_groups;
    QTimer m_due;
    int m_visit = 0; ///< Counts the sources, so that a late answer is dropped.
    bool m_reading = false;
};

} // namespace busbar::ui
