#include "flows/history.h"

#include <QRandomGenerator>

namespace busbar::flows {
namespace {

constexpr std::size_t mostForgettableRuns = 500;
constexpr qint64 mostForgettableBytes = 64 * 1024 * 1024;
constexpr std::size_t mostHeldRuns = 10'000;
constexpr qint64 mostHeldBytes = 256 * 1024 * 1024;

constexpr int idTimeDigits = 12;

} // namespace

QString History::newId(Time now) const
{
    const qint64 latest = m_runs.empty() ? 0 : m_runs.rbegin()->first.first(idTimeDigits).toLongLong(nullptr, 16);
    return QString("%1%2")
        .arg(std::max<qint64>(now.time_since_epoch().count(), latest + 1), idTimeDigits, 16, QChar('0'))
        .arg(QRandomGenerator::global()->generate(), 8, 16, QChar('0'));
}

StoredRun& History::add(StoredRun run)
{
    m_bytes += run.input.content.size();
    const QString id = run.record.id;
    StoredRun& added = m_runs.emplace(id, std::move(run)).first->second;
    if (!added.record.isActive() && !added.record.keepsMessage) {
        noteForgettable(added);
    }
    return added;
}

void History::replaceInput(StoredRun& run, const Cargo& input)
{
    m_bytes += input.content.size() - run.input.content.size();
    run.input = input;
    m_store.saveInput(run);
}

void History::release(StoredRun& run)
{
    m_store.saveRecord(run);
    if (!run.record.keepsMessage) {
        noteForgettable(run);
    }
}

bool History::isFull() const
{
    return m_runs.size() - m_forgettable.size() >= mostHeldRuns || m_bytes - m_forgettableBytes >= mostHeldBytes;
}

StoredRun* History::find(const QString& id)
{
    const auto found = m_runs.find(id.toLower());
    return found == m_runs.end() ? nullptr : &found->second;
}

std::vector<const StoredRun*> History::select(const RunQuery& query) const
{
    std::vector<const StoredRun*> selected;
    for (auto entry = m_runs.rbegin(); entry != m_runs.rend() && std::ssize(selected) < query.count; ++entry) {
        const FlowRun& run = entry->second.record;
        const bool hasId = query.id.isEmpty() || query.id == run.id || query.id == run.interchangeId ||
                           (run.message && query.id == run.message->messageId);
        if (hasId && (!query.onlyFailed || !run.error.isEmpty())) {
            selected.push_back(&entry->second);
        }
    }
    return selected;
}

void History::countInto(FlowInfo& info) const
{
    for (const auto& [id, run] : m_runs) {
        if (run.record.isActive()) {
            ++info.running;
        } else if (!run.record.error.isEmpty()) {
            ++info.failed;
        } else if (run.record.status == RunStatus::Succeeded) {
            ++info.succeeded;
        }
        info.keptMessages += run.record.keepsMessage ? 1 : 0;
    }
}

bool History::isReused(const QString& interchangeId, const FlowRun& by) const
{
    const auto sequenceNumberOf = [](const FlowRun& run) { return run.message ? run.message->sequenceNumber : -1; };
    return by.resubmitOf.isEmpty() && std::ranges::any_of(m_runs, [&](const auto& entry) {
               const FlowRun& other = entry.second.record;
               return other.interchangeId == interchangeId && other.id < by.id &&
                      (!by.message || sequenceNumberOf(other) != sequenceNumberOf(by));
           });
}

void History::clearEnded()
{
    for (auto next = m_runs.begin(); next != m_runs.end();) {
        if (const FlowRun& run = next++->second.record; !run.isActive()) {
            forget(QString(run.id));
        }
    }
    m_forgettable.clear();
    m_forgettableBytes = 0;
}

void History::noteForgettable(const StoredRun& run)
{
    m_forgettable.push_back(run.record.id);
    m_forgettableBytes += run.input.content.size();
    while (m_forgettable.size() > mostForgettableRuns ||
           (m_forgettableBytes > mostForgettableBytes && m_forgettable.size() > 1)) {
        m_forgettableBytes -= m_runs.at(m_forgettable.front()).input.content.size();
        forget(m_forgettable.front());
        m_forgettable.pop_front();
    }
}

void History::forget(const QString& id)
{
    m_bytes -= m_runs.extract(id).mapped().input.content.size();
    m_store.remove(id);
}

} // namespace busbar::flows
