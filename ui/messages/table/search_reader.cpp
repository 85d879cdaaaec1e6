#include "ui/messages/table/search_reader.h"

#include "client/message_tools.h"

namespace busbar::ui {

SearchReader::SearchReader(client::Namespace& broker, Address source, MessageSelection selection)
    : m_broker(broker), m_source(std::move(source)), m_selection(std::move(selection))
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &SearchReader::readIfDue);
}

void SearchReader::setRowsInView(int, int last)
{
    constexpr int rowsAhead = 20;
    if (m_shownRows >= m_wantedRows && last + rowsAhead > m_wantedRows && m_wantedRows < mostRows) {
        m_wantedRows *= 2; // Each pass starts afresh; doubling keeps their sum in proportion to the rows.
        refresh();
    }
}

void SearchReader::markStale()
{
    m_stale = true;
    readIfDue();
}

void SearchReader::refresh()
{
    m_pass.reset();
    m_pause.stop();
    markStale();
}

void SearchReader::seek(qint64 sequenceNumber)
{
    m_seeking = sequenceNumber;
    refresh();
}

void SearchReader::readIfDue()
{
    if (m_stale && !m_pass && !m_pause.isActive()) {
        m_stale = false;
        m_pass = std::make_unique<Pass>();
        m_pass->age.start();
        readSlice(std::nullopt);
    }
}

void SearchReader::readSlice(const std::optional<NumberRange>& rest)
{
    const SearchRequest request{m_selection, rest,
                                std::clamp<qint64>(m_wantedRows - std::ssize(m_pass->messages), 0, 200), bodyLimit};
    m_broker.messageTools().search(m_source, request, {m_pass.get(), [this](const Result<SearchSlice>& result) {
                                                           if (result.ok()) {
                                                               take(result.value());
                                                           } else {
                                                               m_pass.reset();
                                                               m_shownTally.isRunning = false;
                                                               emit failed(result.error());
                                                           }
                                                       }});
}

void SearchReader::take(const SearchSlice& slice)
{
    std::vector<BrowsedMessage>& messages = m_pass->messages;
    messages.insert(messages.end(), slice.messages.begin(), slice.messages.end());
    const int rows = static_cast<int>(messages.size());

    // Counting on Azure would download the whole queue.
    const bool counts = m_broker.whyNot(client::Capability::BrowseByPosition).isEmpty();
    SearchTally& tally = m_pass->tally;
    tally.matches += slice.matches;
    tally.examined += slice.progress.examined;
    tally.filterFailures += slice.filterFailures;
    if (tally.firstFilterFailure.isEmpty()) {
        tally.firstFilterFailure = slice.firstFilterFailure;
    }
    tally.isComplete = !slice.progress.rest;
    tally.isRunning = !tally.isComplete && (counts || rows < m_wantedRows);
    if (m_shownTally.isRunning || !tally.isRunning) {
        m_shownTally = tally;
    }

    std::optional<MessageRows> shown;
    if (!tally.isRunning || (!slice.messages.empty() && rows >= m_shownRows)) {
        m_shownRows = rows;
        shown = {rows, 0, messages};
    }
    if (tally.isRunning) {
        readSlice(slice.progress.rest);
    } else {
        // Following a busy queue may take a tenth of the broker's time.
        m_pause.start(std::chrono::milliseconds(std::max<qint64>(250, 10 * m_pass->age.elapsed())));
        m_pass.reset();
    }

    if (shown) {
        emit rowsRead(*shown);
        if (m_seeking) {
            emit arrived(*std::exchange(m_seeking, std::nullopt));
        }
    }
    emit tallied();
}

} // namespace busbar::ui
