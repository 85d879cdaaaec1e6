#include "client/message_tools.h"

#include "client/job_work.h"

namespace busbar::client {
namespace {

class SlicedAction : public JobWork<ActionReport> {
public:
    SlicedAction(MessageTools& tools, Address source, ActionRequest request, Job& job, Reply<ActionReport> reply)
        : JobWork(job, std::move(reply)), m_tools(tools), m_source(std::move(source)), m_request(std::move(request))
    {
        act();
    }

private:
    void act()
    {
        m_tools.act(m_source, m_request, then<ActionReport>([this](const ActionReport& slice) { count(slice); }));
    }

    void count(const ActionReport& slice)
    {
        m_total.add(slice);
        m_request.rest = slice.progress.rest;
        if (!m_request.rest || job().isCancelled()) {
            finish(m_total);
            return;
        }
        act();
        emit job().progressed(m_total.progress.examined, m_total.progress.examined + m_total.progress.remaining);
    }

    qint64 messagesDone() const override { return m_request.dryRun ? 0 : m_total.done.total(); }

    MessageTools& m_tools;
    Address m_source;
    ActionRequest m_request;
    ActionReport m_total;
};

} // namespace

void MessageTools::actOnAll(const Address& source, const ActionRequest& request, Job& job, Reply<ActionReport> reply)
{
    new SlicedAction(*this, source, request, job, std::move(reply));
}

} // namespace busbar::client
