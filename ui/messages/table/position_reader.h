#pragma once

#include "ui/messages/table/row_reader.h"

#include <QTimer>

namespace busbar::ui {

/// Reads only the rows around those in view, so that a million messages cost no more than a page.
class PositionReader : public RowReader {
public:
    PositionReader(client::Namespace& broker, Address source);

    void setRowsInView(int first, int last) override;
    void markStale() override;
    void refresh() override;
    void seek(qint64 sequenceNumber) override;

private:
    void readNext();
    void read(const BrowseRequest& request, MessageRows rows);
    void finish(const MessageRows& rows);

    client::Namespace& m_broker;
    Address m_source;
    MessageRows m_rows;
    int m_firstInView = 0;
    int m_lastInView = 0;
    std::optional<qint64> m_seekWanted;
    std::optional<qint64> m_seeking;
    bool m_stale = true;
    bool m_reading = false;
    QTimer m_pause; ///< Runs between two refreshes.
};

} // namespace busbar::ui
