#include "ui/messages/table/position_reader.h"

#include "client/message_tools.h"

namespace busbar::ui {
namespace {

constexpr int marginRows = 30; ///< Read beyond the view on each side, so that scrolling finds them ready.

} // namespace

PositionReader::PositionReader(client::Namespace& broker, Address source)
    : m_broker(broker), m_source(std::move(source))
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    connect(&m_pause, &QTimer::timeout, this, &PositionReader::readNext);
}

void PositionReader::setRowsInView(int first, int last)
{
    m_firstInView = first;
    m_lastInView = last;
    readNext();
}

void PositionReader::markStale()
{
    m_stale = true;
    readNext();
}

void PositionReader::refresh()
{
    m_pause.stop();
    markStale();
}

void PositionReader::seek(qint64 sequenceNumber)
{
    m_seekWanted = sequenceNumber;
    readNext();
}

void PositionReader::readNext()
{
    const bool coversView = m_rows.first <= std::max(0, m_firstInView - marginRows / 3) &&
                            m_rows.end() >= std::min(m_rows.count, m_lastInView + marginRows / 3);
    if (m_reading || (coversView && !m_seekWanted && (!m_stale || m_pause.isActive()))) {
        return;
    }
    const int first = std::max(0, m_firstInView - marginRows);
    BrowseRequest request{first, {}, m_lastInView - first + 2 * marginRows, bodyLimit};
    m_seeking = std::exchange(m_seekWanted, std::nullopt);
    if (m_seeking) {
        request.fromSequenceNumber = m_seeking;
    } else if (first > 0 && m_rows.at(first)) {
        // Receivers take from the front, which moves every position. A number stays.
        request.fromSequenceNumber = numberOf(*m_rows.at(first));
    }
    m_stale = false;
    m_reading = true;
    read(request, {});
}

void PositionReader::read(const BrowseRequest& request, MessageRows rows)
{
    const auto take = [this, request, rows = std::move(rows)](const Result<BrowsePage>& result) mutable {
        if (!result.ok()) {
            m_reading = false;
            emit failed(result.error());
            return;
        }
        const BrowsePage& page = result.value();
        const int total = static_cast<int>(page.counts.total());
        rows.first =
            std::max(0, std::min(static_cast<int>(page.position), total) - static_cast<int>(rows.messages.size()));
        rows.messages.insert(rows.messages.end(), page.messages.begin(), page.messages.end());
        rows.count = std::max(total, rows.end());
        const qint64 missing = request.count - std::ssize(page.messages);
        if (missing > 0 && !page.messages.empty() && rows.end() < rows.count) { // Large messages come a few at a time.
            read({0, numberOf(page.messages.back()) + 1, missing, bodyLimit}, rows);
        } else {
            finish(rows);
        }
    };
    m_broker.messageTools().browse(m_source, request, {this, take});
}

void PositionReader::finish(const MessageRows& rows)
{
    m_rows = rows;
    emit rowsRead(rows);
    if (m_seeking) {
        emit arrived(*m_seeking);
    }
    m_reading = false;
    m_pause.start(); // Its end also catches up with scrolling.
    if (!rows.messages.empty()) {
        readNext();
    }
}

} // namespace busbar::ui
