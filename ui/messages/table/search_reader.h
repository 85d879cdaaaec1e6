#pragma once

#include "ui/messages/table/row_reader.h"

#include <QElapsedTimer>
#include <QTimer>

namespace busbar::ui {

/// Lists the first messages of a selection, and more as the view nears their end. It counts the others.
class SearchReader : public RowReader {
public:
    static constexpr int mostRows = 12'800;

    SearchReader(client::Namespace& broker, Address source, MessageSelection selection);

    void setRowsInView(int first, int last) override;
    void markStale() override;
    void refresh() override;
    void seek(qint64 sequenceNumber) override;
    std::optional<SearchTally> tally() const override { return m_shownTally; }

private:
    /// One walk through the source. The table keeps the rows of the last one until this has caught up.
    struct Pass : QObject {
        std::vector<BrowsedMessage> messages;
        SearchTally tally;
        QElapsedTimer age;
    };

    void readIfDue();
    void readSlice(const std::optional<NumberRange>& rest);
    void take(const SearchSlice& slice);

    client::Namespace& m_broker;
    Address m_source;
    MessageSelection m_selection;
    std::unique_ptr<Pass> m_pass;
    int m_wantedRows = 100;
    int m_shownRows = 0;
    SearchTally m_shownTally{.isRunning = true};
    std::optional<qint64> m_seeking;
    bool m_stale = true;
    QTimer m_pause; ///< Runs between two passes.
};

} // namespace busbar::ui
