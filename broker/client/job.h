#pragma once

#include <QObject>

namespace busbar::client {

/// Follows one piece of long work, and can stop it. The caller makes it, and keeps it until the work has answered.
/// Destroying it stops the work too, without an answer.
class Job : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// The work stops at its next safe point, and answers with what it has done by then.
    void cancel() { m_isCancelled = true; }
    bool isCancelled() const { return m_isCancelled; }

signals:
    /// In a unit of the work's own. The total is an estimate, and 0 if there is none.
    void progressed(qint64 done, qint64 total);

private:
    bool m_isCancelled = false;
};

} // namespace busbar::client
